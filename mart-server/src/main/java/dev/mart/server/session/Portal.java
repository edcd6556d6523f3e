package dev.mart.server.session;

import static java.util.Objects.requireNonNull;

import dev.mart.common.catalog.Catalog;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.sql.Command;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A statement with its parameters' values, and how far it has run. It reads the catalog as of its first execution,
/// once it has its locks.
public final class Portal implements AutoCloseable {
    public static final long ALL_ROWS = Long.MAX_VALUE;

    private final Prepared prepared;
    private final List<Value> parameters;
    private final TransactionBlock block;
    private final ActivityLog log;
    private final Cancellation cancellation = new Cancellation();
    private @Nullable Activity activity;
    private @Nullable Snapshot snapshot;
    private @Nullable Outcome outcome;
    private @Nullable Cursor cursor;
    private long fetched;
    private boolean exhausted;
    private boolean closed;

    Portal(Prepared prepared, List<Value> parameters, TransactionBlock block, ActivityLog log) {
        this.log = log;
        this.prepared = prepared;
        this.parameters = parameters;
        this.block = block;
        block.opened(this);
    }

    /// Whether there is no statement to run.
    public boolean isEmpty() {
        return prepared.isEmpty();
    }

    public boolean isClosed() {
        return closed;
    }

    public Optional<List<Column>> columns() {
        return prepared.columns();
    }

    public Prepared prepared() {
        return prepared;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    /// See [Session#execute].
    Optional<String> execute(
            CommandRunner commands, BindingContext context, long maxRows, Function<List<Column>, Sink> sinks) {
        if (outcome instanceof Outcome.Done) {
            throw SqlError.of(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "portal cannot be run again");
        }
        try {
            if (outcome == null) {
                outcome = start(commands, context);
            }
            return advance(outcome, maxRows, sinks);
        } catch (RuntimeException | Error e) {
            SqlError error = SqlError.from(e);
            logEnd(null, error);
            throw error;
        }
    }

    /// Plans the query of a cursor, and takes its snapshot.
    void open(CommandRunner commands, BindingContext context) {
        outcome = start(commands, context);
    }

    /// Gives `sink` the next rows of a cursor, for a statement that `reader` cancels. Returns their number.
    long pull(long maxRows, Sink sink, Cancellation reader) {
        if (closed) {
            throw SqlError.of(SqlState.INVALID_CURSOR_NAME, "the cursor has been closed");
        }
        reader.onCancel(cancellation::cancel);
        LongAdder count = new LongAdder();
        try {
            var _ = advance(requireNonNull(outcome), maxRows, _ -> batch -> {
                count.add(batch.size());
                return sink.accept(batch);
            });
            return count.sum();
        } catch (RuntimeException | Error e) {
            // It has lost rows, so it must not go on after a rollback to a savepoint.
            logEnd(null, SqlError.from(e));
            close();
            throw e;
        }
    }

    private Optional<String> advance(Outcome started, long maxRows, Function<List<Column>, Sink> sinks) {
        Optional<String> tag = switch (started) {
            case Outcome.Done(String done) -> Optional.of(done);
            case Outcome.Fetched(Portal source, long limit) -> {
                long count = source.pull(
                        Math.min(maxRows, limit - fetched),
                        sinks.apply(columns().orElseThrow()),
                        cancellation);
                fetched += count;
                yield count == maxRows ? Optional.empty() : Optional.of("FETCH " + count);
            }
            case Outcome.Rows rows -> {
                long count = exhausted
                        ? 0
                        : send(rows.producer(), maxRows, sinks.apply(columns().orElseThrow()));
                yield count == maxRows
                        ? Optional.empty()
                        : Optional.of(rows.tag().apply(count));
            }
        };
        cancellation.check();
        if (tag.isPresent()) {
            exhausted = true;
            logEnd(tag.get(), null);
            release();
        }
        return tag;
    }

    private Outcome start(CommandRunner commands, BindingContext context) {
        if (prepared.endsTransaction()) {
            return new Outcome.Done(block.finish(prepared.bind(Catalog.EMPTY, context) instanceof Command.Commit));
        }
        activity = log.start(context, prepared.sql(), cancellation);
        Snapshot opened = block.transaction().snapshot();
        snapshot = opened;
        Command command = prepared.bind(opened.catalog(), context);
        while (commands.lock(command, cancellation)) {
            Object definitions = opened.catalog().definitions();
            opened.close();
            opened = block.transaction().snapshot();
            snapshot = opened;
            if (!opened.catalog().definitions().equals(definitions)) {
                command = prepared.bind(opened.catalog(), context);
            }
        }
        if (parameters.size() < prepared.parameterTypes().size()) {
            throw SqlError.of(SqlState.UNDEFINED_PARAMETER, "there is no parameter $%d", parameters.size() + 1);
        }
        try {
            return commands.run(command, new Run(block.transaction(), opened, parameters, cancellation));
        } catch (SqlError e) {
            throw new Permissions(opened.catalog(), context).censor(command, e);
        }
    }

    private long send(Consumer<Sink> producer, long maxRows, Sink sink) {
        if (cursor == null && maxRows == ALL_ROWS) {
            LongAdder count = new LongAdder();
            producer.accept(batch -> {
                count.add(batch.size());
                return sink.accept(batch);
            });
            return count.sum();
        }
        if (cursor == null) {
            cursor = Cursor.start(producer, cancellation);
        }
        return cursor.fetch(maxRows, sink);
    }

    private void logEnd(@Nullable String tag, @Nullable SqlError error) {
        if (activity != null) {
            log.finish(activity, tag, error);
            activity = null;
        }
    }

    private void release() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
        if (snapshot != null) {
            snapshot.close();
            snapshot = null;
        }
    }

    /// Stops the query if it is still running, and waits until it has.
    @Override
    public void close() {
        closed = true;
        logEnd(null, null);
        block.closed(this);
        release();
    }
}
