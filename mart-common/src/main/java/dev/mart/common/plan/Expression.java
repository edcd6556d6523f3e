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
}
