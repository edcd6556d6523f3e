package dev.mart.server.session;

import com.google.common.primitives.Ints;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.Command.Modify.Action;
import dev.mart.server.write.RowEditor;
import java.util.List;
import java.util.function.Consumer;

/// Carries out what the query of one [Command.Modify] says to do with each row.
final class Modifier implements Sink, AutoCloseable {
    private static final int ACTION = 0;
    private static final int ROW_ID = 1;
    private static final int FIRST_KEY = 2;

    private final Command.Modify.Kind kind;
    private final RowEditor editor;
    private final List<Integer> oldKey;
    private final List<Integer> newRow;
    private final Consumer<Batch> changed;
    private long affected;

    /// `changed` is given the query's rows that took effect.
    Modifier(Command.Modify command, Run run, Consumer<Batch> changed) {
        this.changed = changed;
        kind = command.kind();
        int firstColumn = FIRST_KEY
                + (command.changesKeys() ? command.table().primaryKey().size() : 0);
        oldKey = Ints.asList(Rows.range(FIRST_KEY, firstColumn));
        newRow = Ints.asList(Rows.range(
                firstColumn,
                command.rows().columns().size() - command.returning().size()));
        editor = run.transaction().edit(run.snapshot(), command.table(), command.changesKeys());
    }

    @Override
    public boolean accept(Batch batch) {
        long[] actions = ((LongVector) batch.column(ACTION).flatten()).values();
        boolean[] deletes = new boolean[batch.size()];
        boolean[] inserts = new boolean[batch.size()];
        for (int row = 0; row < batch.size(); row++) {
            if (actions[row] == Action.REFUSE.code()) {
                throw affectedTwice();
            }
            inserts[row] = actions[row] == Action.INSERT.code();
            deletes[row] = !inserts[row];
        }
        int[] aimedAt = Rows.where(deletes, true);
        int[] deleted = editor.delete(
                batch.column(ROW_ID).select(aimedAt, aimedAt.length),
                batch.project(oldKey).keep(aimedAt));
        // Of several matches, DELETE and UPDATE take any one.
        if (deleted.length < aimedAt.length
                && (kind == Command.Modify.Kind.MERGE || kind == Command.Modify.Kind.INSERT)) {
            throw affectedTwice();
        }
        boolean[] effective = inserts.clone();
        for (int place : deleted) {
            effective[aimedAt[place]] = true;
            inserts[aimedAt[place]] = actions[aimedAt[place]] == Action.UPDATE.code();
        }
        editor.insert(batch.project(newRow).keep(Rows.where(inserts, true)));
        int[] rows = Rows.where(effective, true);
        affected += rows.length;
        changed.accept(batch.keep(rows));
        return true;
    }

    /// Returns the tag.
    @CanIgnoreReturnValue
    String endStatement() {
        editor.finish();
        return (kind == Command.Modify.Kind.INSERT ? "INSERT 0" : kind.name()) + " " + affected;
    }

    private SqlError affectedTwice() {
        boolean merge = kind == Command.Modify.Kind.MERGE;
        return SqlError.of(
                        SqlState.CARDINALITY_VIOLATION,
                        "%s command cannot affect row a second time",
                        merge ? "MERGE" : "ON CONFLICT DO UPDATE")
                .hint(
                        merge
                                ? "Ensure that not more than one source row matches any one target row."
                                : "Ensure that no rows proposed for insertion within the same command have duplicate"
                                        + " constrained values.");
    }

    @Override
    public void close() {
        editor.close();
    }
}
