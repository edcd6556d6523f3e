package dev.mart.server.planner.estimate;

/// The expected values of a column. Filters on other columns leave it as it is: it describes the set that the rows
/// draw their values from, which is what tells how many rows of two inputs will meet.
///
/// @param distinct the size of that set, at least 1
/// @param population how many rows drew on it in the first place, which bounds the combinations with other columns
/// @param min the least value as a number, or NaN if it is not known; `max` likewise
public record ColumnEstimate(double distinct, double population, double nullFraction, double min, double max) {
    public ColumnEstimate {
        distinct = Math.max(1, distinct);
    }

    /// Values of which nothing is known but their number.
    static ColumnEstimate ofDistinct(double distinct) {
        return new ColumnEstimate(distinct, distinct, 0, Double.NaN, Double.NaN);
    }

    boolean hasRange() {
        return min <= max;
    }

    /// What is left when no more than `most` of the values, and no NULL, remain.
    ColumnEstimate narrowedTo(double most) {
        return narrowedTo(most, min, max);
    }

    ColumnEstimate narrowedTo(double most, double newMin, double newMax) {
        double kept = Math.min(distinct, most);
        return new ColumnEstimate(kept, population * kept / distinct, 0, newMin, newMax);
    }
}
