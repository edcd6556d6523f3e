package dev.mart.engine.scan;

import com.google.common.base.Suppliers;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.engine.expression.NarrowedEvaluator;
import dev.mart.engine.function.Functions;
import dev.mart.engine.key.KeySpace;
import dev.mart.engine.segment.Block;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.CodedBlock;
import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.DictionaryBlock;
import dev.mart.engine.segment.RangeBlock;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Any condition. On columns with few codes it runs once for each combination of those, and the rows are tested by
/// their codes.
final class PredicateFilter implements RowFilter {
    private static final int MIN_ROWS_PER_CODE = 8;
    private static final int MIN_ROWS_PER_COMBINATION = 4;

    /// The combinations of codes that were last met. `passing` is empty if the condition fails for one.
    private record Verdicts(KeySpace space, Supplier<Optional<BitFilter>> passing) {}

    private final List<Integer> columns;
    private final Function<Batch, int[]> trueRows;
    private final Role role;
    private final boolean deterministic;
    private volatile @Nullable Verdicts last;

    PredicateFilter(List<Integer> columns, Function<Batch, int[]> trueRows, Role role, boolean deterministic) {
        this.columns = columns;
        this.trueRows = trueRows;
        this.role = role;
        this.deterministic = deterministic;
    }

    /// `condition` reads the table's columns.
    static PredicateFilter of(Expression condition) {
        NarrowedEvaluator evaluator = NarrowedEvaluator.of(condition);
        boolean deterministic = Functions.isDeterministic(condition);
        Role role = Functions.canFail(condition) || !deterministic ? Role.FALLIBLE : Role.REQUIRED;
        return new PredicateFilter(evaluator.columns(), evaluator.evaluator()::trueRows, role, deterministic);
    }

    @Override
    public Role role() {
        return role;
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
        return deterministic && columns.size() > 1 ? byCombination(blocks).orElseGet(this::rowByRow) : rowByRow();
    }

    RowTest rowByRow() {
        return new RowTest.RowByRow(columns, trueRows);
    }

    private RowTest byCode(Codes codes, FlatVector entries) {
        return passing(new Batch(List.of(entries), entries.size()))
                .map(passing -> RowTest.ofCodes(codes, passing, entries.size()))
                .orElseGet(this::rowByRow);
    }

    /// Empty the first time that a space is met: only one that recurs is sure to repay the work.
    private Optional<RowTest> byCombination(Blocks blocks) {
        List<CodedBlock> coded = new ArrayList<>();
        for (int column : columns) {
            if (!(blocks.block(column) instanceof CodedBlock block)) {
                return Optional.empty();
            }
            coded.add(block);
        }
        int maxSlots = Math.min(blocks.rows(), Segments.MAX_ROWS) / MIN_ROWS_PER_COMBINATION;
        return KeySpace.of(coded.stream().map(CodedBlock::coding).toList(), maxSlots)
                .flatMap(space -> {
                    Verdicts known = last;
                    if (known == null || !known.space().isSameAs(space)) {
                        last = new Verdicts(space, Suppliers.memoize(() -> passingSlots(space)));
                        return Optional.empty();
                    }
                    return known.passing()
                            .get()
                            .map(members -> new RowTest.CodeCombinations(new CombinedCodes(coded, space), members));
                });
    }

    private Optional<BitFilter> passingSlots(KeySpace space) {
        return passing(space.keysOf(Rows.range(0, space.size()))).map(slots -> {
            BitFilter members = new BitFilter(space.size());
            Arrays.stream(slots).forEach(members::add);
            return members;
        });
    }

    /// Empty if the condition fails for one of the `values`, which only counts if a row that is still selected has it.
    private Optional<int[]> passing(Batch values) {
        try {
            return Optional.of(trueRows.apply(values));
        } catch (SqlError _) {
            return Optional.empty();
        }
    }
}
