package dev.mart.common.message;

/// The settings that govern how a query runs.
///
/// @param joinMaxRows `join.grid.maxrow`: 0 is off, and [#JOIN_MAX_ROWS_UNSET] is the default
/// @param memoryBytes what the query may hold on each node before it spills; 0 leaves that to the node
/// @param batchRows the rows that operators aim to put in a batch; 0 leaves that to the engine
public record QueryOptions(long joinMaxRows, long memoryBytes, int batchRows) {
    /// Stands for a limit of a billion rows that spares joins which do not multiply their input.
    public static final long JOIN_MAX_ROWS_UNSET = -1;
    public static final QueryOptions DEFAULT = new QueryOptions(JOIN_MAX_ROWS_UNSET, 0, 0);
}
