package dev.mart.server.load;

import com.google.common.base.Ascii;

/// A value that a message can point to.
record Sample(long line, String value) {
    private static final int MAX_SHOWN_LENGTH = 60;

    static Sample of(Row row, int cell) {
        return new Sample(row.line(), Ascii.truncate(row.text(cell), MAX_SHOWN_LENGTH, "..."));
    }

    @Override
    public String toString() {
        return "\"" + value + "\" on line " + line;
    }
}
