package dev.mart.common.message;

/// What one plan node has done. Bytes are sent only by exchanges, and only those that cross the network count.
public record OperatorProfile(long rows, long nanos, long sentBytes, long spilledBytes) {
    public static final OperatorProfile NONE = new OperatorProfile(0, 0, 0, 0);
    /// Adds the work of a task that ran at the same time on another node, so the time is that of the slower.
    public OperatorProfile merge(OperatorProfile other) {
        return new OperatorProfile(
                rows + other.rows,
                Math.max(nanos, other.nanos),
                sentBytes + other.sentBytes,
                spilledBytes + other.spilledBytes);
    }
}
