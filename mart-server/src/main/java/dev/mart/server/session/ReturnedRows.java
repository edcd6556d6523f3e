package dev.mart.server.session;

import com.google.common.collect.Lists;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.BatchBuilder;
import dev.mart.server.sql.Command;
import java.util.ArrayList;
import java.util.List;

/// Holds the rows of RETURNING until the statement has made all its changes, however few the client then fetches.
final class ReturnedRows {
    private final List<SqlType> types;
    private final MemoryBudget memory;
    private final List<Batch> batches = new ArrayList<>();

    ReturnedRows(Command.Write command, Run run) {
        types = Lists.transform(command.returning(), Column::type);
        memory = run.transaction().memory().child();
    }

    /// Takes rows of the command's query. They are copied, since they may share their memory with many others.
    void add(Batch rows) {
        if (types.isEmpty() || rows.size() == 0) {
            return;
        }
        int width = rows.columns().size();
        BatchBuilder copy = new BatchBuilder(types, rows.size());
        copy.append(new Batch(rows.columns().subList(width - types.size(), width), rows.size()));
        memory.reserve(copy.retainedBytes());
        batches.add(copy.build());
    }

    Outcome outcome(String tag) {
        return types.isEmpty() ? new Outcome.Done(tag) : new Outcome.Rows(this::send, _ -> tag);
    }

    private void send(Sink sink) {
        try (memory) {
            batches.forEach(sink::accept);
        } finally {
            batches.clear();
        }
    }
}
