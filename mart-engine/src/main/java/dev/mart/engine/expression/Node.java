package dev.mart.engine.expression;

import dev.mart.engine.function.Arguments;
import dev.mart.engine.function.Kernel;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;

/// One compiled part of an expression. It is never given an empty selection.
interface Node {
    /// A value for each selected row.
    Vector evaluate(Selection rows);

    /// The positions, in order, at which a BOOLEAN expression is `outcome`, and not NULL.
    default int[] where(Selection rows, boolean outcome) {
        return Positions.of(evaluate(rows), outcome);
    }

    record Column(int index) implements Node {
        @Override
        public Vector evaluate(Selection rows) {
            return rows.column(index);
        }
    }

    /// `value` has one row.
    record Literal(FlatVector value) implements Node {
        @Override
        public Vector evaluate(Selection rows) {
            int[] firstRow = new int[rows.size()];
            return value instanceof TextVector
                    ? new DictionaryVector(firstRow, value)
                    : value.select(firstRow, firstRow.length);
        }
    }

    /// A function or a cast.
    record Application(Kernel kernel, List<Node> operands) implements Node {
        @Override
        public Vector evaluate(Selection rows) {
            return kernel.apply(arguments(operands, rows));
        }
    }

    record Negation(Node operand) implements Node {
        @Override
        public Vector evaluate(Selection rows) {
            FlatVector values = operand.evaluate(rows).flatten();
            return Positions.toBooleans(Positions.of(values, false), rows.size(), values.nulls());
        }

        @Override
        public int[] where(Selection rows, boolean outcome) {
            return operand.where(rows, !outcome);
        }
    }

    record NullTest(Node operand) implements Node {
        @Override
        public Vector evaluate(Selection rows) {
            return Positions.toBooleans(where(rows, true), rows.size(), null);
        }

        @Override
        public int[] where(Selection rows, boolean outcome) {
            return Rows.where(Positions.nullFlags(operand.evaluate(rows)), outcome);
        }
    }

    /// Evaluates operands, leaving each literal as one row unless all are literals.
    static Arguments arguments(List<Node> operands, Selection rows) {
        List<FlatVector> vectors = new ArrayList<>(operands.size());
        boolean allLiterals = true;
        for (Node operand : operands) {
            allLiterals &= operand instanceof Literal;
            boolean mustExpand = allLiterals && vectors.size() == operands.size() - 1;
            vectors.add(
                    operand instanceof Literal(FlatVector value) && !mustExpand
                            ? value
                            : operand.evaluate(rows).flatten());
        }
        return new Arguments(vectors, rows.size());
    }
}
