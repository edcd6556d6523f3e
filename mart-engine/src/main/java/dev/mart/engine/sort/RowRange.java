package dev.mart.engine.sort;

/// The rows of a result from number `start`, counting from 0, up to number `end`.
public record RowRange(long start, long end) {
    public static final RowRange ALL = new RowRange(0, Long.MAX_VALUE);

    public long size() {
        return Math.max(0, end - start);
    }

    boolean overlaps(RowRange other) {
        return Math.max(start, other.start) < Math.min(end, other.end);
    }
}
