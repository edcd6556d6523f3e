package dev.mart.engine.aligned;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.engine.expression.NarrowedEvaluator;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.scan.RowFilter.Role;
import dev.mart.engine.scan.RowTest;
import dev.mart.engine.scan.RowTest.CodeRun;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.segment.RowIndex;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.FlatVector;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/// Passes the rows of an [AlignedSegment] that have a match whose attribute meets a condition.
public final class AttributeFilter implements RowFilter {
    /// Finding a run of codes in an index waits for memory, about as long as streaming this many bytes takes.
    private static final int COST_OF_RUN = 1024;

    private final int column;
    private final Bounds passing;
    private final RowTest test;
    private final List<CodeRun> passingRuns;
    private final List<CodeRun> failingRuns = new ArrayList<>();

    private AttributeFilter(int column, Attribute attribute, int[] passingCodes) {
        this.column = column;
        passing = passingCodes.length == 0
                ? Bounds.EMPTY
                : new Bounds(passingCodes[0], passingCodes[passingCodes.length - 1]);
        test = RowTest.ofCodes(attribute.values().codes(), passingCodes, attribute.noMatchCode() + 1);
        passingRuns = CodeRun.among(passingCodes);
        int next = 0;
        for (CodeRun run : passingRuns) {
            failingRuns.add(new CodeRun(next, run.low() - 1));
            next = run.high() + 1;
        }
        failingRuns.add(new CodeRun(next, attribute.noMatchCode()));
    }

    /// `folded` reads no column of the dimension but the attribute, which is the segment's `column`. Empty if it fails
    /// for some value, as only the join itself can tell whether that counts.
    public static Optional<RowFilter> of(int column, Attribute attribute, Expression folded) {
        NarrowedEvaluator condition = NarrowedEvaluator.of(folded);
        FlatVector entries = attribute.values().entries();
        Batch values = new Batch(Collections.nCopies(condition.columns().size(), entries), entries.size())
                .slice(0, attribute.noMatchCode());
        try {
            return Optional.of(
                    new AttributeFilter(column, attribute, condition.evaluator().trueRows(values)));
        } catch (SqlError _) {
            return Optional.empty();
        }
    }

    @Override
    public Role role() {
        return Role.REQUIRED;
    }

    @Override
    public boolean excludes(Blocks blocks) {
        return passing.intersection(((AlignedSegment) blocks).aligned(column).bounds)
                .isEmpty();
    }

    @Override
    public RowTest bind(Blocks blocks) {
        AlignedColumn aligned = ((AlignedSegment) blocks).aligned(column);
        if (passingRuns.size() == 1 && passing.contains(aligned.bounds)) {
            return new RowTest.Known(true);
        }
        RowTest byCodes = switch (test) {
            case RowTest.CodeRange range -> new RowTest.CodeRange(aligned.codes, range.low(), range.high());
            case RowTest.CodeSet set -> new RowTest.CodeSet(aligned.codes, 0, set.members(), set.runs());
            case RowTest.Known _, RowTest.CodeCombinations _, RowTest.Indexed _, RowTest.RowByRow _ -> test;
        };
        RowIndex index = aligned.index;
        return index == null ? byCodes : cheaper(index, aligned.rows, byCodes);
    }

    private RowTest cheaper(RowIndex index, int rows, RowTest byCodes) {
        long worthwhile = (long) (byCodes.cost() * rows);
        long toKeep = cost(index, passingRuns, worthwhile);
        long toDrop = cost(index, failingRuns, toKeep);
        boolean keeps = toKeep <= toDrop;
        long cost = Math.min(toKeep, toDrop);
        return cost < worthwhile
                ? new RowTest.Indexed(index, keeps ? passingRuns : failingRuns, keeps, (double) cost / rows, byCodes)
                : byCodes;
    }

    /// It stops counting at `enough`.
    private static long cost(RowIndex index, List<CodeRun> runs, long enough) {
        long cost = (long) COST_OF_RUN * runs.size();
        for (int i = 0; i < runs.size() && cost < enough; i++) {
            cost += index.cost(runs.get(i).low(), runs.get(i).high());
        }
        return cost;
    }
}
