package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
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
        ANTI,
        /// The right rows that have a match, once each.
        RIGHT_SEMI,
        /// The right rows that have no match.
        RIGHT_ANTI,
        /// Every left row once, with a BOOLEAN that says whether it has a match and is never NULL.
        MARK,
        /// As [#LEFT], but a left row with two matches fails with 21000.
        SINGLE;

        public boolean keepsUnmatchedLeft() {
            return this == LEFT || this == FULL || this == ANTI || this == MARK || this == SINGLE;
        }

        public boolean keepsUnmatchedRight() {
            return this == RIGHT || this == FULL || this == RIGHT_ANTI;
        }

        /// Whether some right rows can only be given once every left row, on every node, has been seen.
        public boolean tracksRightMatches() {
            return keepsUnmatchedRight() || this == RIGHT_SEMI;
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
        return switch (kind) {
            case INNER, LEFT, RIGHT, FULL, SINGLE ->
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
            case SEMI, ANTI -> left.columns();
            case RIGHT_SEMI, RIGHT_ANTI -> right.columns();
            case MARK ->
                Stream.concat(left.columns().stream(), Stream.of(new Column("matched", SqlType.BOOLEAN)))
                        .toList();
        };
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(left, right);
    }
}
