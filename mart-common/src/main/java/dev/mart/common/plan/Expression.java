package dev.mart.common.plan;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import java.util.List;

/// A typed scalar expression over the columns of one input row. Every cast is explicit in the tree.
public sealed interface Expression {
    Expression TRUE = new Constant(Value.TRUE, SqlType.BOOLEAN);

    SqlType type();

    /// An expression whose result is BOOLEAN.
    sealed interface Condition extends Expression {
        @Override
        default SqlType type() {
            return SqlType.BOOLEAN;
        }
    }

    record ColumnRef(int index, SqlType type) implements Expression {}

    record Constant(Value value, SqlType type) implements Expression {}

    /// A value given when the plan is run, counted from 0.
    record Parameter(int index, SqlType type) implements Expression {}

    /// A function or an operator such as `+`, found in the function registry by name and argument kinds.
    record Call(String function, List<Expression> arguments, SqlType type) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    /// An `explicit` cast cuts text that is too long for its type; any other refuses it.
    record Cast(Expression operand, SqlType type, boolean explicit) implements Expression {}

    record Comparison(ComparisonOperator operator, Expression left, Expression right) implements Condition {
        public Comparison {
            checkArgument(
                    left.type().kind().isComparableWith(right.type().kind()),
                    "cannot compare %s with %s",
                    left.type(),
                    right.type());
        }
    }

    /// True if `operand` equals a candidate, else NULL if it or any candidate is NULL.
    record In(Expression operand, List<Expression> candidates) implements Condition {
        public In {
            candidates = List.copyOf(candidates);
        }
    }

    /// A later operand cannot fail on a row that an earlier one has decided.
    record And(List<Expression> operands) implements Condition {
        public And {
            operands = List.copyOf(operands);
        }
    }

    /// A later operand cannot fail on a row that an earlier one has decided.
    record Or(List<Expression> operands) implements Condition {
        public Or {
            operands = List.copyOf(operands);
        }
    }

    record Not(Expression operand) implements Condition {}

    record IsNull(Expression operand) implements Condition {}

    /// Evaluates each result only for the rows that choose it.
    record Case(List<When> whens, Expression otherwise, SqlType type) implements Expression {
        public Case {
            whens = List.copyOf(whens);
        }
    }

    record When(Expression condition, Expression result) {}

    /// Evaluates each operand only for the rows where all before it are NULL.
    record Coalesce(List<Expression> operands, SqlType type) implements Expression {
        public Coalesce {
            operands = List.copyOf(operands);
        }
    }

    /// A query inside an expression. The planner turns it into joins, so the engine never sees one.
    ///
    /// `plan` is a closure: it reads the row around it only through [OuterRef]s to `arguments`. `operands` and
    /// `operator` are for [Kind#ANY] alone.
    record Subquery(
            Kind kind,
            PlanNode plan,
            List<Expression> arguments,
            List<Expression> operands,
            ComparisonOperator operator,
            SqlType type)
            implements Expression {
        public enum Kind {
            /// The one column of the only row; NULL if there is no row, and 21000 if there are two.
            SCALAR,
            EXISTS,
            /// Tests each row: `operands[i] operator column i`, for all `i`. True if any row passes, else NULL if any
            /// test is NULL, else false.
            ANY
        }

        public Subquery {
            arguments = List.copyOf(arguments);
            operands = List.copyOf(operands);
        }
    }

    /// The argument at `index` of the nearest [Subquery] or [Lateral] around it. A value from further out is handed
    /// down, as an argument that is itself an outer reference.
    record OuterRef(int index, SqlType type) implements Expression {}
}
