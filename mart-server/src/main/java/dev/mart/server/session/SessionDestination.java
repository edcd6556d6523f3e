package dev.mart.server.session;

import com.google.common.collect.Streams;
import dev.mart.common.error.SqlError;
import dev.mart.common.type.Column;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.value.TextOutput;
import dev.mart.server.copy.CopySource;
import dev.mart.server.copy.CopyTarget;
import dev.mart.server.load.Destination;
import dev.mart.server.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/// A session of the naming node's own, to load through with its user's privileges.
public final class SessionDestination implements Destination, AutoCloseable {
    private final Listener listener = new Listener();
    private final Session session;
    private List<List<String>> rows = new ArrayList<>();
    private String tag = "";
    private CopySource source = () -> null;
    private boolean repeated;

    /// Begins a transaction, which [#close] rolls back unless `COMMIT` was run.
    public SessionDestination(Sessions sessions, String user, String application) {
        this(sessions, user, Map.of(Settings.APPLICATION_NAME.name(), application));
    }

    public SessionDestination(Sessions sessions, String user, Map<String, String> settings) {
        session = sessions.open(user, settings, listener);
        try {
            session.run("BEGIN", listener);
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public List<List<String>> query(String sql) {
        rows = new ArrayList<>();
        session.run(sql, listener);
        return rows;
    }

    @Override
    public OptionalLong copyIn(String sql, CopySource copied) {
        source = copied;
        repeated = false;
        session.run(sql, listener);
        return repeated ? OptionalLong.empty() : OptionalLong.of(count());
    }

    /// Runs a statement that changes rows, and returns how many.
    public long update(String sql) {
        session.run(sql, listener);
        return count();
    }

    private long count() {
        return Long.parseLong(tag.substring(tag.lastIndexOf(' ') + 1));
    }

    public Session session() {
        return session;
    }

    /// Cancels the running statement and every later one. Any thread may call it.
    public void terminate(SqlError reason) {
        session.terminate(reason);
    }

    @Override
    public void close() {
        session.close();
    }

    private final class Listener implements Client, Results {
        @Override
        public Sink rows(List<Column> columns) {
            return batch -> {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(
                            Streams.zip(columns.stream().map(Column::type), batch.row(row).stream(), TextOutput::format)
                                    .toList());
                }
                return true;
            };
        }

        @Override
        public void complete(String completed) {
            tag = completed;
        }

        @Override
        public void notice(Severity severity, SqlError notice) {
            repeated |= notice.state().code().equals(REPEATED_LABEL);
        }

        @Override
        public CopySource copyIn(int columns, Cancellation cancellation) {
            return repeated ? () -> null : source;
        }

        @Override
        public CopyTarget copyOut(int columns, Cancellation cancellation) {
            throw SqlError.unsupported("COPY TO in a load");
        }

        @Override
        public void deallocate(@Nullable String statement) {
            throw SqlError.unsupported("DEALLOCATE in a load");
        }
    }
}
