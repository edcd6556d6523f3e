package dev.mart.server.write;

/// The cause of a constraint violation that was found in the batch being appended. It lets COPY name the line.
public final class RefusedRow extends Exception {
    private final int row;

    RefusedRow(int row) {
        super("row " + row + " of the batch", null, false, false);
        this.row = row;
    }

    /// Counted from 0.
    public int row() {
        return row;
    }
}
