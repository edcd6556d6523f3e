package dev.mart.common.plan;

import org.jspecify.annotations.Nullable;

/// The rows of its partition that a window function sees from each row.
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /// The frame of a window that names none.
    public static final Frame DEFAULT = new Frame(Unit.RANGE, new Unbounded(), new CurrentRow(), Exclusion.NO_OTHERS);

    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    public sealed interface Bound {}

    /// As a start, the partition's first row; as an end, its last.
    public record Unbounded() implements Bound {}

    public record CurrentRow() implements Bound {}

    /// `amount` PRECEDING or FOLLOWING. It reads no column, and the engine refuses one that is NULL or negative.
    /// It is a BIGINT, but under RANGE it is NUMERIC for a NUMERIC order key, DOUBLE PRECISION for a float, and
    /// INTERVAL for dates, times and intervals. `timeZone` is the session's, and only a TIMESTAMPTZ key needs it.
    public record Offset(
            Expression amount, boolean following, @Nullable Expression timeZone) implements Bound {}
}
