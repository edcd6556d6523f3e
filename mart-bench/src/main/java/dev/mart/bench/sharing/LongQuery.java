package dev.mart.bench.sharing;

import com.google.common.collect.Maps;
import dev.mart.bench.workload.ScriptedWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.Endpoint;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;
import org.postgresql.util.PSQLState;

/// A query that would take hours, running on a connection and a thread of its own.
final class LongQuery implements AutoCloseable {
    /// Time for it to get under way on every worker.
    private static final Duration HEAD_START = Duration.ofSeconds(1);

    private final Connection connection;
    private final Statement statement;
    private final CompletableFuture<SQLException> failure = new CompletableFuture<>();

    private LongQuery(Connection connection) throws SQLException {
        this.connection = connection;
        statement = connection.createStatement();
    }

    /// The texts by their names. Each keeps another operator busy.
    static Map<String, String> all(Workload data) {
        Workload endless = new ScriptedWorkload(data, "endless.sql");
        return Maps.toMap(endless.queryNames(), name -> endless.query(name, RandomGenerator.getDefault()));
    }

    static LongQuery start(Endpoint user, String sql) throws SQLException, InterruptedException {
        LongQuery query = new LongQuery(user.connect());
        Subject.execute(query.connection, "SET join.grid.maxrow = 0");
        Thread.ofPlatform().daemon().start(() -> query.run(sql));
        Thread.sleep(HEAD_START);
        return query;
    }

    private void run(String sql) {
        try {
            statement.execute(sql);
            failure.completeExceptionally(new IllegalStateException("it was too short: " + sql));
        } catch (SQLException e) {
            failure.complete(e);
        }
    }

    /// Returns once the client has been told. It fails if the query had ended for any other reason.
    void cancel() throws SQLException {
        statement.cancel();
        SQLException told = failure.join();
        if (!PSQLState.QUERY_CANCELED.getState().equals(told.getSQLState())) {
            throw told;
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
