package dev.mart.engine.aligned;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.engine.expression.NarrowedEvaluator;
import dev.mart.engine.scan.RowFilter;
import dev.mart.engine.scan.RowFilter.Role;
import dev.mart.engine.scan.RowTest;
import dev.mart.engine.segment.Blocks;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Bounds;
import dev.mart.engine.vector.FlatVector;
import java.util.Collections;
import java.util.Optional;

/// Passes the rows of an [AlignedSegment] that have a match whose attribute meets a condition.
public final class AttributeFilter implements RowFilter {
    private final int column;
    private final Bounds passing;
    private final RowTest test;

    private AttributeFilter(int column, Attribute attribute, int[] passingCodes) {
        this.column = column;
        passing = passingCodes.length == 0
                ? Bounds.EMPTY
                : new Bounds(passingCodes[0], passingCodes[passingCodes.length - 1]);
        test = RowTest.ofCodes(attribute.values().codes(), passingCodes, attribute.noMatchCode() + 1);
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
        return passing.intersection(((AlignedSegment) blocks).aligned(column).bounds())
                .isEmpty();
    }

    @Override
    public RowTest bind(Blocks blocks) {
        AlignedColumn aligned = ((AlignedSegment) blocks).aligned(column);
        return switch (test) {
            case RowTest.CodeRange _ when passing.contains(aligned.bounds()) -> new RowTest.Known(true);
            case RowTest.CodeRange range -> new RowTest.CodeRange(aligned.codes(), range.low(), range.high());
            case RowTest.CodeSet set -> new RowTest.CodeSet(aligned.codes(), 0, set.members(), set.runs());
            case RowTest.Known _, RowTest.CodeCombinations _, RowTest.RowByRow _ -> test;
        };
    }
}
