package dev.mart.engine.scan;

import dev.mart.engine.segment.CodeReader;
import dev.mart.engine.segment.Codes;
import dev.mart.engine.segment.RowIndex;
import dev.mart.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/// A [RowFilter] as it applies to one segment's blocks.
public sealed interface RowTest {
    /// What looking a code up in a bitmap costs, against comparing one byte.
    int LOOK_UP_COST = 12;

    /// Every row has the same verdict.
    record Known(boolean passes) implements RowTest {}

    record CodeRange(Codes codes, int low, int high) implements RowTest {}

    /// Passes the rows for which `members` has the code plus `offset`. If those codes form a few `runs`, comparing
    /// with each is quicker than looking them up; otherwise that list is empty.
    record CodeSet(Codes codes, int offset, BitFilter members, List<CodeRun> runs) implements RowTest {}

    record CodeRun(int low, int high) {
        /// The runs among codes that are in order.
        public static List<CodeRun> among(int[] codes) {
            List<CodeRun> runs = new ArrayList<>();
            for (int from = 0, to = 1; from < codes.length; to++) {
                if (to == codes.length || codes[to] != codes[to - 1] + 1) {
                    runs.add(new CodeRun(codes[from], codes[to - 1]));
                    from = to;
                }
            }
            return runs;
        }
    }

    /// Finds the rows of some `runs` of codes in an index, and `keeps` only those or else drops them. That has a `cost`
    /// for each row of the segment, so once few are left they are tested `otherwise`.
    record Indexed(RowIndex index, List<CodeRun> runs, boolean keeps, double cost, RowTest otherwise)
            implements RowTest {}

    /// Passes the rows for which `members` has the slot of their codes in several blocks.
    record CodeCombinations(CodeReader slots, BitFilter members) implements RowTest {}

    /// Decodes the rows that are left, and passes those that `trueRows` lists.
    record RowByRow(List<Integer> columns, Function<Batch, int[]> trueRows) implements RowTest {}

    /// Passes the rows that have one of the `passing` codes, which are in order and below `codeCount`.
    static RowTest ofCodes(Codes codes, int[] passing, int codeCount) {
        if (passing.length == 0 || passing.length == codeCount) {
            return new Known(passing.length > 0);
        }
        List<CodeRun> runs = CodeRun.among(passing);
        if (runs.size() == 1) {
            return new CodeRange(codes, runs.getFirst().low(), runs.getFirst().high());
        }
        BitFilter members = new BitFilter(codeCount);
        Arrays.stream(passing).forEach(members::add);
        return new CodeSet(codes, 0, members, runs.size() * codes.bytesPerCode() < LOOK_UP_COST ? runs : List.of());
    }

    /// Roughly the time that a row takes, against comparing one byte.
    default double cost() {
        return switch (this) {
            case Known _ -> 1;
            case CodeRange range -> range.codes().bytesPerCode();
            case CodeSet set ->
                set.runs().isEmpty()
                        ? LOOK_UP_COST
                        : set.runs().size() * set.codes().bytesPerCode();
            case Indexed indexed -> indexed.cost();
            case CodeCombinations _ -> 2 * LOOK_UP_COST;
            case RowByRow rowByRow -> 50 * Math.max(1, rowByRow.columns().size());
        };
    }
}
