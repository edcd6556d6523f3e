package dev.mart.server.scheduler;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.OperatorProfile;
import dev.mart.common.message.QueryOptions;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Scan;
import dev.mart.node.query.StagedPlan;
import java.util.List;
import java.util.Optional;

/// Judges a query's joins by `join.grid.maxrow`.
final class JoinRowLimit {
    private static final long DEFAULT_ROWS = 1_000_000_000;

    private final PreparedPlan plan;
    private final long maxRows;
    private final boolean unset;

    JoinRowLimit(PreparedPlan plan, QueryOptions options) {
        this.plan = plan;
        unset = options.joinMaxRows() == QueryOptions.JOIN_MAX_ROWS_UNSET;
        maxRows = unset ? DEFAULT_ROWS : options.joinMaxRows();
    }

    boolean applies() {
        return maxRows > 0 && !plan.joins().isEmpty();
    }

    /// The error for a join that has made too many rows, by `profiles` merged over all nodes. Of several, it is
    /// the lowest, since those above may only be passing its rows on.
    Optional<SqlError> breach(List<OperatorProfile> profiles) {
        for (int number : applies() ? plan.joins().reversed() : List.<Integer>of()) {
            long rows = profiles.get(number).rows();
            if (rows > maxRows
                    && plan.staged().nodes().get(number) instanceof Join join
                    && (!unset || multiplies(join, rows, profiles))) {
                return Optional.of(SqlError.of(
                                SqlState.PROGRAM_LIMIT_EXCEEDED,
                                "the join of %s with %s made more than %d rows, the limit set by join.grid.maxrow",
                                describe(join.left()),
                                describe(join.right()),
                                maxRows)
                        .detail(
                                join.keys().isEmpty()
                                        ? "The join has no equality condition, so it tries every pair of rows."
                                        : null)
                        .hint("Check the join's condition, or raise join.grid.maxrow; 0 turns the limit off."));
            }
        }
        return Optional.empty();
    }

    /// A semi join, or one whose keys are unique on either side, never gives more rows than it takes.
    private boolean multiplies(Join join, long rows, List<OperatorProfile> profiles) {
        return rows
                > join.inputs().stream()
                        .mapToLong(input ->
                                profiles.get(plan.staged().numberOf(input)).rows())
                        .sum();
    }

    private static String describe(PlanNode side) {
        List<String> tables = StagedPlan.preorder(side).stream()
                .filter(Scan.class::isInstance)
                .map(scan -> '"' + ((Scan) scan).tableName() + '"')
                .distinct()
                .toList();
        return switch (tables.size()) {
            case 0 -> "computed rows";
            case 1 -> tables.getFirst();
            default -> "(" + String.join(", ", tables) + ")";
        };
    }
}
