package dev.mart.engine.aggregate;

/// Judges whether grouping a lane's rows gains nothing, as nearly every row is a group of its own. Rows may yet
/// begin to repeat, so a verdict only holds for a while, and the next one takes more groups.
final class Futility {
    private static final int FIRST_GROUPS_TO_JUDGE = 1 << 14;
    private static final int MOST_GROUPS_TO_JUDGE = 1 << 20;
    private static final int ROWS_PASSED_PER_GROUP_JUDGED = 16;

    /// A table of more groups than this is slower than partitioning the rows.
    static final long MANY_GROUPS = 1 << 20;

    private static final int MIN_GROUPS_PER_REPEAT = 8;

    private int groupsToJudge = FIRST_GROUPS_TO_JUDGE;
    private long rowsToPass;

    /// Returns whether the next rows should go by ungrouped, given that so many rows made so many groups.
    boolean judge(long rows, long groups) {
        long repeats = rows - groups;
        // Of n rows drawn from many groups, about n * n / (2 * groups) are repeats.
        if (groups < groupsToJudge
                || repeats * MIN_GROUPS_PER_REPEAT > groups
                || 2 * MANY_GROUPS * repeats > groups * groups) {
            return false;
        }
        rowsToPass = ROWS_PASSED_PER_GROUP_JUDGED * groups;
        groupsToJudge = Math.min(4 * groupsToJudge, MOST_GROUPS_TO_JUDGE);
        return true;
    }

    /// Whether these rows should go by ungrouped.
    boolean passes(int rows) {
        rowsToPass -= rows;
        return rowsToPass > 0;
    }
}
