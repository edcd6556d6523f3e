package dev.mart.server.planner.estimate;

import dev.mart.common.plan.Join;
import java.util.List;
import java.util.function.Function;

/// Estimates the rows of a join, taking the side with fewer distinct keys to have only keys of the other.
public final class JoinSize {
    /// Some rows are always expected to lack a match: no statistic can show that none does.
    private static final double LEAST_UNMATCHED = 0.1;

    /// The values on the two sides of one equality.
    public record KeyValues(ColumnEstimate left, ColumnEstimate right) {}

    private JoinSize() {}

    /// `restShare` is the share of the pairs with equal keys that pass the rest of the condition.
    public static double rows(Join.Kind kind, double left, double right, List<KeyValues> keys, double restShare) {
        double pairs = left * right * restShare / combinations(keys);
        double matchedLeft = Math.min(pairs, left * coverage(keys, KeyValues::left, KeyValues::right));
        double matchedRight = Math.min(pairs, right * coverage(keys, KeyValues::right, KeyValues::left));
        return Estimate.bounded(
                switch (kind) {
                    case INNER -> pairs;
                    case LEFT -> pairs + left - matchedLeft;
                    case RIGHT -> pairs + right - matchedRight;
                    case FULL -> pairs + left - matchedLeft + right - matchedRight;
                    case SEMI -> matchedLeft;
                    case RIGHT_SEMI -> matchedRight;
                    case ANTI -> Math.max(left - matchedLeft, left * LEAST_UNMATCHED);
                    case RIGHT_ANTI -> Math.max(right - matchedRight, right * LEAST_UNMATCHED);
                    case MARK, SINGLE -> left;
                });
    }

    /// The columns of a composite key are seldom independent: together they name at most each row of the smaller
    /// table.
    private static double combinations(List<KeyValues> keys) {
        double product = 1;
        double largest = 1;
        double population = Double.POSITIVE_INFINITY;
        for (KeyValues key : keys) {
            double distinct = Math.max(key.left().distinct(), key.right().distinct());
            product *= distinct;
            largest = Math.max(largest, distinct);
            population = Math.min(
                    population, Math.min(key.left().population(), key.right().population()));
        }
        return Math.clamp(population, largest, product);
    }

    /// The share of one side's rows whose keys the other side has at all.
    private static double coverage(
            List<KeyValues> keys, Function<KeyValues, ColumnEstimate> own, Function<KeyValues, ColumnEstimate> other) {
        double share = 1;
        for (KeyValues key : keys) {
            share = Math.min(share, other.apply(key).distinct() / own.apply(key).distinct());
        }
        return share;
    }
}
