package dev.mart.server.session;

import dev.mart.common.catalog.Rights;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.server.cluster.Transaction;
import dev.mart.server.settings.SessionSettings;
import dev.mart.server.settings.Settings;
import dev.mart.server.sql.Command;
import dev.mart.server.system.Signal;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/// Hands each command of one session to what runs it.
final class CommandRunner {
    private final TransactionBlock block;
    private final SessionSettings settings;
    private final Sessions sessions;
    private final NamedCursors cursors;
    private final Notices notices;
    private final Queries queries;
    private final DataCommands data;
    private final SchemaCommands schema;
    private final SessionCommands session;
    private final ImportCommands imports;
    private final AccessCommands access;

    CommandRunner(
            Sessions sessions,
            TransactionBlock block,
            SessionSettings settings,
            Client client,
            Notices notices,
            NamedCursors cursors) {
        this.sessions = sessions;
        this.cursors = cursors;
        this.notices = notices;
        this.block = block;
        this.settings = settings;
        queries = new Queries(sessions.planner(), sessions.queue(), settings, notices);
        schema = new SchemaCommands(settings, notices, block.commitActions());
        access = new AccessCommands(notices);
        data = new DataCommands(queries, schema, settings, client, notices);
        imports = new ImportCommands(sessions.imports(), block, settings, notices);
        session = new SessionCommands(block, settings, sessions.settings(), client, notices);
    }

    /// Empty for a command that returns no rows.
    static Optional<List<Column>> columnsOf(Command command, NamedCursors cursors) {
        return switch (command) {
            case Command.Fetch fetch
            when !fetch.skip() -> cursors.require(fetch.cursor()).columns();
            case Command.Query(PlanNode plan) -> Optional.of(plan.columns());
            case Command.Write write when !write.returning().isEmpty() -> Optional.of(write.returning());
            case Command.Explain _ -> textColumns("QUERY PLAN");
            case Command.Show(String name) ->
                name == null
                        ? textColumns("name", "setting", "description")
                        : textColumns(Settings.named(name).name());
            default -> Optional.empty();
        };
    }

    /// Returns whether it took a lock that the transaction did not have: others may have committed while it waited.
    /// A read-only transaction takes none, as the command is about to be refused.
    boolean lock(Command command, Cancellation cancellation) {
        List<CommandLocks.Need> needs = CommandLocks.of(command);
        if (needs.isEmpty() || settings.get(Settings.READ_ONLY)) {
            return false;
        }
        Transaction transaction = block.transaction();
        cancellation.onCancel(transaction::cancel);
        boolean took = false;
        for (CommandLocks.Need need : needs) {
            took |= transaction.lock(need.table(), need.mode());
        }
        return took;
    }

    Outcome run(Command command, Run run) {
        return switch (command) {
            case Command.Query(PlanNode plan) -> {
                block.noteQuery();
                Signalling signalling = new Signalling(plan);
                Consumer<Sink> query = queries.plan(signalling.plan(), run).forClient();
                Rights rights = run.catalog().access().rightsOf(settings.role());
                yield new Outcome.Rows(
                        sink -> query.accept(
                                signalling.around(sink, (signal, processId) -> send(signal, processId, rights))),
                        rows -> "SELECT " + rows);
            }
            case Command.Declare declare -> done("DECLARE CURSOR", () -> cursors.declare(declare, run.parameters()));
            case Command.Fetch(String name, long count, boolean skip) -> {
                Portal cursor = cursors.require(name);
                yield skip
                        ? new Outcome.Done("MOVE " + cursor.pull(count, _ -> true, run.cancellation()))
                        : new Outcome.Fetched(cursor, count);
            }
            case Command.CloseCursor(String name) ->
                done(name == null ? "CLOSE CURSOR ALL" : "CLOSE CURSOR", () -> cursors.close(name));
            case Command.Explain explain -> {
                block.noteQuery();
                if (explain.analyze() && !(explain.command() instanceof Command.Query)) {
                    startWriting(
                            switch (explain.command()) {
                                case Command.Insert _ -> "INSERT";
                                case Command.Modify modify -> modify.kind().name();
                                default -> "CREATE TABLE AS";
                            },
                            run);
                }
                yield Outcome.ofText(
                        "EXPLAIN",
                        data.explain(explain, run).stream().map(List::of).toList());
            }
            case Command.CopyTo copy -> {
                block.noteQuery();
                yield new Outcome.Done("COPY " + data.copyTo(copy, run));
            }
            case Command.Insert insert -> write("INSERT", run, () -> data.insert(insert, run));
            case Command.Modify modify -> write(modify.kind().name(), run, () -> data.modify(modify, run));
            case Command.Truncate truncate ->
                define("TRUNCATE TABLE", run, () -> truncate.tables().forEach(run.transaction()::truncate));
            case Command.CopyFrom copy ->
                write("COPY FROM", run, () -> new Outcome.Done("COPY " + data.copyFrom(copy, run)));
            case Command.CreateTableAs create ->
                write("CREATE TABLE AS", run, () -> new Outcome.Done(data.createTableAs(create, run)));
            case Command.CreateTable create -> define("CREATE TABLE", run, () -> schema.createTable(create, run));
            case Command.AlterTable alter -> define("ALTER TABLE", run, () -> data.alterTable(alter, run));
            case Command.Rename rename ->
                define(rename.tag(), run, () -> run.transaction().rename(rename.relation(), rename.name()));
            case Command.Skip skip -> define(skip.tag(), run, () -> schema.skip(skip));
            case Command.CreateView create -> define("CREATE VIEW", run, () -> schema.createView(create, run));
            case Command.CreateSchema create -> define("CREATE SCHEMA", run, () -> schema.createSchema(create, run));
            case Command.DropRelations drop -> define(drop.tag(), run, () -> schema.dropRelations(drop, run));
            case Command.DropSchemas drop -> define("DROP SCHEMA", run, () -> schema.dropSchemas(drop, run));
            case Command.Begin begin -> done(begin.start() ? "START TRANSACTION" : "BEGIN", () -> session.begin(begin));
            case Command.ChangeAccess change -> define(change.tag(), run, () -> access.change(change, run));
            case Command.SetRoleDefault set -> define("ALTER ROLE", run, () -> access.setDefault(set, run));
            case Command.Commit _, Command.Rollback _ ->
                throw new IllegalStateException("a portal ends its transaction by itself");
            case Command.Savepoint(String name) -> done("SAVEPOINT", () -> block.savepoint(name));
            case Command.Release(String name) -> done("RELEASE", () -> block.release(name));
            case Command.RollbackTo(String name) -> done("ROLLBACK", () -> block.rollBackTo(name));
            case Command.Set set -> done("SET", () -> session.set(set));
            case Command.Reset reset -> done("RESET", () -> session.reset(reset));
            case Command.Show show -> Outcome.ofText("SHOW", session.show(show));
            case Command.AlterSystem alter -> done("ALTER SYSTEM", () -> session.alterSystem(alter));
            case Command.Deallocate deallocate ->
                done(deallocate.name() == null ? "DEALLOCATE ALL" : "DEALLOCATE", () -> session.deallocate(deallocate));
            case Command.Import statement -> new Outcome.Done(imports.run(statement, run));
            case Command.Lock _ -> define("LOCK TABLE", run, () -> block.requireOpenEnded("LOCK TABLE"));
            case Command.Nothing(String tag) -> new Outcome.Done(tag);
            case Command.DiscardTemporary _ -> done("DISCARD TEMP", block::dropTemporaryTables);
            case Command.DiscardAll _ ->
                done("DISCARD ALL", () -> {
                    session.discardAll();
                    cursors.close(null);
                    block.dropTemporaryTables();
                });
        };
    }

    private boolean send(Signal signal, int processId, Rights rights) {
        Optional<Session> target = sessions.find(processId);
        if (target.isEmpty()) {
            notices.warn(SqlError.of(SqlState.WARNING, "PID %d is not a PostgreSQL backend process", processId));
        } else if (!rights.maySignal(target.get().user())) {
            throw SqlError.of(SqlState.INSUFFICIENT_PRIVILEGE, "permission denied to signal process %d", processId);
        } else if (signal == Signal.CANCEL) {
            target.get().cancel();
        } else {
            target.get()
                    .disconnect(SqlError.of(
                            SqlState.ADMIN_SHUTDOWN, "terminating connection due to administrator command"));
        }
        return target.isPresent();
    }

    private Outcome define(String tag, Run run, Runnable change) {
        startWriting(tag, run);
        return done(tag, change);
    }

    private Outcome write(String statement, Run run, Supplier<Outcome> work) {
        startWriting(statement, run);
        return work.get();
    }

    private void startWriting(String statement, Run run) {
        if (settings.get(Settings.READ_ONLY)) {
            throw SqlError.of(
                    SqlState.READ_ONLY_SQL_TRANSACTION, "cannot execute %s in a read-only transaction", statement);
        }
        block.noteQuery();
        run.cancellation().onCancel(run.transaction()::cancel);
    }

    private static Outcome done(String tag, Runnable action) {
        action.run();
        return new Outcome.Done(tag);
    }

    private static Optional<List<Column>> textColumns(String... names) {
        return Optional.of(
                Arrays.stream(names).map(name -> new Column(name, SqlType.TEXT)).toList());
    }
}
