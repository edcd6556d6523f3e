package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.stream.Stream;

/// Streams `left` past an index of `right`. Two rows match if all `keys` are equal and `condition`, which reads the
/// left columns and then the right ones, is true. With no keys, every pair is tried.
public record Join(Kind kind, Strategy strategy, PlanNode left, PlanNode right, List<Key> keys, Expression condition)
        implements PlanNode {
    public enum Kind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        /// The left rows that have a match, once each.
        SEMI,
        /// The left rows that have no match.
        ANTI;

        public boolean keepsUnmatchedLeft() {
            return this == LEFT || this == FULL || this == ANTI;
        }

        public boolean keepsUnmatchedRight() {
            return this == RIGHT || this == FULL;
        }

        public boolean returnsRightColumns() {
            return this != SEMI && this != ANTI;
        }
    }

    /// Why the rows that match are on one node.
    public enum Strategy {
        /// The join has been bound but not yet planned.
        UNDECIDED,
        /// The right side is whole on every node.
        MAP_SIDE,
        /// Both sides are fragmented on the keys.
        CO_LOCATED,
        /// Rows were moved to meet.
        REDUCE_SIDE
    }

    /// Each expression reads its own side's columns. NULL matches NULL only if `nullSafe`.
    public record Key(Expression left, Expression right, boolean nullSafe) {
        public Key {
            checkArgument(
                    left.type().kind().isComparableWith(right.type().kind()),
                    "cannot join %s with %s",
                    left.type(),
                    right.type());
        }
    }

    public Join {
        keys = List.copyOf(keys);
    }

    @Override
    public List<Column> columns() {
        return kind.returnsRightColumns()
                ? Stream.concat(left.columns().stream(), right.columns().stream())
                        .toList()
                : left.columns();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(left, right);
    }
}
