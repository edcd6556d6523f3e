package dev.mart.common.message;

/// What one plan node has done. Its time leaves out that of the nodes around it, and is summed over all threads.
/// Bytes are sent only by exchanges, and only those that cross the network count.
public record OperatorProfile(long rows, long nanos, long sentBytes, long spilledBytes) {
    public static final OperatorProfile NONE = new OperatorProfile(0, 0, 0, 0);

    public OperatorProfile merge(OperatorProfile other) {
        return new OperatorProfile(
                rows + other.rows, nanos + other.nanos, sentBytes + other.sentBytes, spilledBytes + other.spilledBytes);
    }
}
