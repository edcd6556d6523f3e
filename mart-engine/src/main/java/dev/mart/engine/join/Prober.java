package dev.mart.engine.join;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Join;
import dev.mart.engine.expression.NarrowedEvaluator;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.key.KeyCache;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// Finds the matches of one lane's left rows in a table, and pushes the rows that they give.
final class Prober implements Sink {
    private final JoinSpec spec;
    private final JoinTable table;
    private final Workspace workspace;
    private final Sink out;
    private final Function<Batch, int[]> firstRows;
    /// Shared by all lanes, which only ever set flags. Empty unless the join tracks right matches.
    private final boolean[] rightMatched;
    private int[] leftRows = new int[0];
    private int[] rightRows = new int[0];

    Prober(JoinSpec spec, JoinTable table, boolean[] rightMatched, Workspace workspace, Sink out) {
        this.spec = spec;
        this.table = table;
        this.rightMatched = rightMatched;
        this.workspace = workspace;
        this.out = out;
        KeyIndex index = table.index();
        firstRows = index.isHashed() ? new KeyCache(index::firstRows)::lookUp : index::firstRows;
    }

    @Override
    public boolean accept(Batch left) {
        boolean oneRowEach = spec.kind() == Join.Kind.LEFT || spec.kind() == Join.Kind.SINGLE;
        if (oneRowEach && spec.condition() == null && table.index().nextRows() == null) {
            return out.accept(left.beside(table.select(uniqueMatches(left), left.size())));
        }
        boolean[] matched = new boolean[left.size()];
        return match(left, matched) && settle(left, matched);
    }

    /// Pushes the pairs that `left` makes with the table, and flags the rows that have a match.
    boolean match(Batch left, boolean[] matched) {
        int capacity = Math.max(left.size(), workspace.batchRows());
        if (leftRows.length < capacity) {
            leftRows = new int[capacity];
            rightRows = new int[capacity];
        }
        int[] next = table.index().nextRows();
        if (next != null) {
            return matchChains(left, next, matched);
        }
        int[] found = uniqueMatches(left);
        int count = 0;
        for (int row = 0; row < found.length; row++) {
            leftRows[count] = row;
            rightRows[count] = found[row];
            count += ~found[row] >>> 31;
        }
        return pair(left, count, matched);
    }

    /// Pushes the rows that follow from which left rows have a match, once that is known for good.
    boolean settle(Batch left, boolean[] matched) {
        return switch (spec.kind()) {
            case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> true;
            case SEMI -> push(where(left, matched, true));
            case ANTI -> push(where(left, matched, false));
            case MARK -> {
                long[] marks = new long[matched.length];
                Arrays.setAll(marks, row -> matched[row] ? 1 : 0);
                yield push(left.beside(new Batch(List.of(new LongVector(marks, null)), marks.length)));
            }
            case LEFT, FULL, SINGLE -> {
                Batch unmatched = where(left, matched, false);
                yield unmatched.size() == 0
                        || push(unmatched.beside(Batch.ofNulls(spec.rightTypes(), unmatched.size())));
            }
        };
    }

    private int[] uniqueMatches(Batch left) {
        int[] found = firstRows.apply(spec.leftKeys(left));
        table.dropDead(found);
        return found;
    }

    private boolean matchChains(Batch left, int[] next, boolean[] matched) {
        int[] first = firstRows.apply(spec.leftKeys(left));
        boolean keysDecide = spec.condition() == null;
        boolean oneMatchIsEnough = !spec.returnsPairs() && !spec.kind().tracksRightMatches();
        boolean onlyFlagsRight = !spec.returnsPairs() && spec.kind().tracksRightMatches();
        int count = 0;
        for (int row = 0; row < first.length; row++) {
            for (int right = first[row];
                    right != KeyIndex.NO_ROW && !(oneMatchIsEnough && matched[row]);
                    right = next[right]) {
                if (!table.isLive(right)) {
                    continue;
                }
                if (keysDecide && oneMatchIsEnough) {
                    matched[row] = true;
                } else if (keysDecide && onlyFlagsRight && rightMatched[right]) {
                    // Whoever flagged this row flags all that share its key.
                    break;
                } else {
                    leftRows[count] = row;
                    rightRows[count++] = right;
                    if (count == leftRows.length) {
                        if (!pair(left, count, matched)) {
                            return false;
                        }
                        count = 0;
                    }
                }
            }
        }
        return pair(left, count, matched);
    }

    /// Tries the first `candidates` pairs of rows, whose keys are equal.
    private boolean pair(Batch left, int candidates, boolean[] matched) {
        workspace.checkpoint();
        int count = keepWhereConditionHolds(left, candidates);
        boolean single = spec.kind() == Join.Kind.SINGLE;
        for (int i = 0; i < count; i++) {
            if (single && matched[leftRows[i]]) {
                throw SqlError.of(
                        SqlState.CARDINALITY_VIOLATION,
                        "more than one row returned by a subquery used as an expression");
            }
            matched[leftRows[i]] = true;
        }
        for (int i = 0; rightMatched.length > 0 && i < count; i++) {
            rightMatched[rightRows[i]] = true;
        }
        if (count == 0 || !spec.returnsPairs()) {
            return true;
        }
        boolean everyRowOnce = count == left.size() && table.index().nextRows() == null;
        return out.accept((everyRowOnce ? left : left.select(leftRows, count)).beside(table.select(rightRows, count)));
    }

    private int keepWhereConditionHolds(Batch left, int count) {
        NarrowedEvaluator condition = spec.condition();
        if (condition == null || count == 0) {
            return count;
        }
        int leftWidth = left.columns().size();
        List<Vector> columns = new ArrayList<>();
        for (int column : condition.columns()) {
            columns.add(
                    column < leftWidth
                            ? left.column(column).select(leftRows, count)
                            : table.select(column - leftWidth, rightRows, count));
        }
        int[] kept = condition.evaluator().trueRows(new Batch(columns, count));
        for (int i = 0; i < kept.length; i++) {
            leftRows[i] = leftRows[kept[i]];
            rightRows[i] = rightRows[kept[i]];
        }
        return kept.length;
    }

    private static Batch where(Batch batch, boolean[] flags, boolean wanted) {
        return batch.keep(Rows.where(flags, wanted));
    }

    private boolean push(Batch batch) {
        return batch.size() == 0 || out.accept(batch);
    }
}
