package dev.mart.engine.scan;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.engine.expression.NarrowedEvaluator;
import dev.mart.engine.function.Functions;
import dev.mart.engine.key.KeyCache;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.DictionaryBlock;
import dev.mart.engine.segment.RangeBlock;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// Any condition. On one column with few codes it runs once for each code, and the rows are tested by their codes.
record PredicateFilter(List<Integer> columns, Function<Batch, int[]> trueRows, Role role, boolean deterministic)
        implements RowFilter {
    private static final int MIN_ROWS_PER_CODE = 8;
    private static final int MIN_ROWS_PER_COMBINATION = 4;

    /// `condition` reads the table's columns.
    static PredicateFilter of(Expression condition) {
        NarrowedEvaluator evaluator = NarrowedEvaluator.of(condition);
        boolean deterministic = Functions.isDeterministic(condition);
        Role role = Functions.canFail(condition) || !deterministic ? Role.FALLIBLE : Role.REQUIRED;
        return new PredicateFilter(evaluator.columns(), evaluator.evaluator()::trueRows, role, deterministic);
    }

    @Override
    public RowTest bind(Blocks blocks) {
        if (deterministic && columns.size() == 1) {
            Block block = blocks.block(columns.getFirst());
            if (block instanceof DictionaryBlock(Codes codes, FlatVector entries) && entries.size() <= blocks.rows()) {
                return byCode(codes, entries);
            }
            if (block instanceof RangeBlock range && range.codeCount() <= blocks.rows() / MIN_ROWS_PER_CODE) {
                return byCode(range.codes(), range.entries());
            }
        }
        return deterministic && columns.size() > 1 && fewCombinations(blocks) ? remembering() : rowByRow();
    }

    private boolean fewCombinations(Blocks blocks) {
        double combinations = 1;
        for (int column : columns) {
            combinations *= blocks.block(column) instanceof DictionaryBlock block
                    ? block.entries().size()
                    : blocks.rows();
        }
        return combinations <= (double) blocks.rows() / MIN_ROWS_PER_COMBINATION;
    }

    /// Runs the condition once for each combination of codes that a row has.
    private RowTest remembering() {
        KeyCache verdicts = new KeyCache(batch -> {
            int[] passes = new int[batch.size()];
            Arrays.stream(trueRows.apply(batch)).forEach(row -> passes[row] = 1);
            return passes;
        });
        return new RowTest.RowByRow(columns, batch -> {
            int[] rows = verdicts.lookUp(batch);
            int count = 0;
            for (int row = 0; row < rows.length; row++) {
                int passes = rows[row];
                rows[count] = row;
                count += passes;
            }
            return Arrays.copyOf(rows, count);
        });
    }

    RowTest rowByRow() {
        return new RowTest.RowByRow(columns, trueRows);
    }

    private RowTest byCode(Codes codes, FlatVector entries) {
        try {
            return RowTest.ofCodes(codes, trueRows.apply(new Batch(List.of(entries), entries.size())), entries.size());
        } catch (SqlError _) {
            // The error only counts if a row that is still selected has that code.
            return rowByRow();
        }
    }
}
