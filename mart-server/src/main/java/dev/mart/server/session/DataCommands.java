package dev.mart.server.session;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Values;
import dev.mart.common.type.Column;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.copy.CopyFormat;
import dev.mart.server.copy.CopyLoader;
import dev.mart.server.copy.CopySource;
import dev.mart.server.copy.CopyTarget;
import dev.mart.server.copy.CopyWriter;
import dev.mart.server.scheduler.Execution;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Command;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/// Runs the commands that move rows into and out of tables.
final class DataCommands {
    private final Queries queries;
    private final SchemaCommands schema;
    private final SessionSettings settings;
    private final Client client;
    private final Notices notices;

    DataCommands(Queries queries, SchemaCommands schema, SessionSettings settings, Client client, Notices notices) {
        this.notices = notices;
        this.queries = queries;
        this.schema = schema;
        this.settings = settings;
        this.client = client;
    }

    Outcome insert(Command.Insert insert, Run run) {
        ReturnedRows returned = new ReturnedRows(insert, run);
        return returned.outcome("INSERT 0 " + append(insert, run, returned::add));
    }

    Outcome modify(Command.Modify command, Run run) {
        ReturnedRows returned = new ReturnedRows(command, run);
        try (Modifier modifier = new Modifier(command, run, returned::add)) {
            queries.plan(command.rows(), run).run(modifier);
            return returned.outcome(modifier.endStatement());
        }
    }

    private long append(Command.Insert insert, Run run, Consumer<Batch> appended) {
        Appender appender = new Appender(insert.table(), run.transaction());
        Sink sink = batch -> {
            appended.accept(batch);
            return appender.accept(batch);
        };
        constantRows(insert.rows(), run.parameters())
                .ifPresentOrElse(
                        sink::accept, () -> queries.plan(insert.rows(), run).run(sink));
        return appender.endStatement();
    }

    /// Returns the tag.
    String createTableAs(Command.CreateTableAs command, Run run) {
        if (!schema.createTable(command.create(), run) || !command.withData()) {
            return "CREATE TABLE AS";
        }
        return "SELECT " + append(new Command.Insert(command.create().table(), command.rows()), run, _ -> {});
    }

    /// Others go on reading the old rows until the commit.
    void alterTable(Command.AlterTable alter, Run run) {
        if (alter.rows() == null) {
            schema.alterTable(alter, alter.after(), run);
            return;
        }
        Execution oldRows = queries.plan(alter.rows(), run).prepare();
        TableDefinition after =
                alter.after().withStorage(alter.after().storage().withId(UUID.randomUUID()));
        schema.alterTable(alter, after, run);
        Appender appender = new Appender(after, run.transaction());
        var _ = oldRows.run(appender);
        appender.endStatement();
    }

    long copyFrom(Command.CopyFrom copy, Run run) {
        CopyLoader loader = new CopyLoader(copy, settings.get(Settings.TIME_ZONE), run.cancellation());
        if (copy.label() != null && !run.transaction().claimLabel(copy.table(), copy.label())) {
            return skip(copy, copy.label(), run);
        }
        Appender appender = new Appender(copy.table(), run.transaction());
        loader.load(
                client.copyIn(copy.columns().size(), run.cancellation()),
                run.transaction().memory(),
                appender::accept);
        return appender.endStatement();
    }

    /// The notice goes first, so that a client which looks can end the COPY without sending anything.
    private long skip(Command.CopyFrom copy, String label, Run run) {
        notices.notice(SqlError.of(
                SqlState.DUPLICATE_OBJECT,
                "label \"%s\" is already loaded into \"%s\", skipping",
                label,
                copy.table().name()));
        notices.deliver();
        CopySource source = client.copyIn(copy.columns().size(), run.cancellation());
        while (source.next() != null) {
            run.cancellation().check();
        }
        return 0;
    }

    long copyTo(Command.CopyTo copy, Run run) {
        List<Column> columns = copy.rows().columns();
        CopyFormat format = CopyFormat.forWriting(copy.options(), Lists.transform(columns, Column::name));
        Queries.Planned query = queries.plan(copy.rows(), run);
        CopyTarget target = client.copyOut(columns.size(), run.cancellation());
        CopyWriter writer = new CopyWriter(format, columns, settings.get(Settings.TIME_ZONE), target);
        query.forClient().accept(writer);
        target.finish();
        return writer.rows();
    }

    List<String> explain(Command.Explain explain, Run run) {
        return switch (explain.command()) {
            case Command.Query(PlanNode plan) ->
                explain.analyze() ? queries.analyze(plan, run, _ -> true) : queries.explain(plan, run);
            case Command.Insert insert -> explainInsert(insert, explain.analyze(), run);
            case Command.Modify modify -> explainModify(modify, explain.analyze(), run);
            case Command.CreateTableAs(Command.CreateTable create, PlanNode rows, boolean withData) ->
                explainInsert(
                        new Command.Insert(create.table(), rows),
                        explain.analyze() && schema.createTable(create, run) && withData,
                        run);
            default -> throw SqlError.unsupported("EXPLAIN of this statement");
        };
    }

    private List<String> explainInsert(Command.Insert insert, boolean analyze, Run run) {
        List<String> lines =
                new ArrayList<>(List.of("Insert into " + insert.table().qualifiedName()));
        if (analyze) {
            Appender appender = new Appender(insert.table(), run.transaction());
            lines.addAll(queries.analyze(insert.rows(), run, appender));
            appender.endStatement();
        } else {
            lines.addAll(queries.explain(insert.rows(), run));
        }
        return lines;
    }

    private List<String> explainModify(Command.Modify command, boolean analyze, Run run) {
        String verb = switch (command.kind()) {
            case DELETE -> "Delete from ";
            case UPDATE -> "Update ";
            case MERGE, INSERT -> "Merge into ";
        };
        List<String> lines = new ArrayList<>(List.of(verb + command.table().qualifiedName()));
        if (analyze) {
            try (Modifier modifier = new Modifier(command, run, _ -> {})) {
                lines.addAll(queries.analyze(command.rows(), run, modifier));
                modifier.endStatement();
            }
        } else {
            lines.addAll(queries.explain(command.rows(), run));
        }
        return lines;
    }

    /// The rows of a VALUES that folds to constants. They need no plan, which is what makes batches of INSERTs quick.
    private static Optional<Batch> constantRows(PlanNode rows, List<Value> parameters) {
        if (rows instanceof Project project && project.expressions().stream().allMatch(ColumnRef.class::isInstance)) {
            return constantRows(project.input(), parameters)
                    .map(batch -> batch.project(
                            Lists.transform(project.expressions(), column -> ((ColumnRef) column).index())));
        }
        if (!(rows instanceof Values values) || values.rows().isEmpty()) {
            return Optional.empty();
        }
        List<Vector> columns = new ArrayList<>(values.columns().size());
        for (Column column : values.columns()) {
            VectorBuilder builder =
                    VectorBuilder.of(column.type().layout(), values.rows().size());
            for (List<Expression> row : values.rows()) {
                if (!(ConstantFolder.fold(row.get(columns.size()), parameters)
                        instanceof Expression.Constant constant)) {
                    return Optional.empty();
                }
                builder.append(constant.value());
            }
            columns.add(builder.build());
        }
        return Optional.of(new Batch(columns, values.rows().size()));
    }

    /// Appends one statement's rows to a table, from any number of threads.
    private static final class Appender implements Sink {
        private final TableDefinition table;
        private final Transaction transaction;
        private final AtomicLong rows = new AtomicLong();

        Appender(TableDefinition table, Transaction transaction) {
            this.table = table;
            this.transaction = transaction;
        }

        @CanIgnoreReturnValue
        @Override
        public boolean accept(Batch batch) {
            // Any further columns are those of RETURNING.
            int width = table.columns().size();
            transaction.append(
                    table,
                    batch.columns().size() == width
                            ? batch
                            : new Batch(batch.columns().subList(0, width), batch.size()));
            rows.addAndGet(batch.size());
            return true;
        }

        /// Returns the number of rows.
        @CanIgnoreReturnValue
        long endStatement() {
            transaction.finishAppend(table);
            return rows.get();
        }
    }
}
