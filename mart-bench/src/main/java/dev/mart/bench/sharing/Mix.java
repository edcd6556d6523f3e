package dev.mart.bench.sharing;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import dev.mart.bench.workload.ScriptedWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.QueryResult;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.postgresql.util.PSQLState;

/// What the members of a crowd do, each answer checked. Any number of threads may use it.
final class Mix {
    enum Kind {
        STAR_QUERY("Star Schema Benchmark query", 30),
        DASHBOARD_QUERY("Dashboard query", 5),
        PREPARED_LOOK_UP("Prepared look-up", 25),
        LITERAL_LOOK_UP("Look-up with a new text", 15),
        ABANDONED_CURSOR("First page of a cursor", 8),
        COLUMNS("A table's columns", 5),
        INSERT("One-row INSERT", 5),
        MISTAKE("Query that must fail", 5),
        RECONNECT("New connection", 2);

        private static final List<Kind> LOTS = Stream.of(values())
                .flatMap(kind -> Collections.nCopies(kind.percent, kind).stream())
                .toList();

        final String label;
        private final int percent;

        Kind(String label, int percent) {
            this.label = label;
            this.percent = percent;
        }

        static Kind draw(RandomGenerator random) {
            return LOTS.get(random.nextInt(LOTS.size()));
        }
    }

    /// A query, and what it gave on the idle server.
    private record Known(String sql, Multiset<String> rows) {}

    private static final int PAGE_ROWS = 500;
    private static final int LINEORDER_COLUMNS = 17;

    private final List<Known> star;
    private final List<Known> dashboard;
    private final int customers;

    Mix(Subject mart, Workload data) throws SQLException {
        Subject.execute(
                mart.admin(), "DROP TABLE IF EXISTS visit; CREATE TABLE visit (customer INTEGER, at TIMESTAMPTZ)");
        star = learn(mart.admin(), data, 5);
        dashboard = learn(mart.admin(), new ScriptedWorkload(data, "dashboard.sql"), 1);
        customers = Math.toIntExact(mart.number("SELECT count(*) FROM customer"));
    }

    private static List<Known> learn(Connection connection, Workload workload, int variants) throws SQLException {
        RandomGenerator random = new SplittableRandom(1);
        List<Known> known = new ArrayList<>();
        for (String name : Iterables.concat(Collections.nCopies(variants, workload.queryNames()))) {
            String sql = workload.query(name, random);
            known.add(new Known(sql, rowsOf(connection, sql)));
        }
        return known;
    }

    /// Throws if the server fails, or answers wrongly.
    void run(Kind kind, Connection connection, RandomGenerator random) throws SQLException {
        int customer = 1 + random.nextInt(customers);
        String lookUp = "SELECT c_name FROM customer WHERE c_custkey = ";
        switch (kind) {
            case STAR_QUERY -> repeat(star.get(random.nextInt(star.size())), connection);
            case DASHBOARD_QUERY -> repeat(dashboard.get(random.nextInt(dashboard.size())), connection);
            case PREPARED_LOOK_UP -> {
                try (PreparedStatement statement = connection.prepareStatement(lookUp + "?")) {
                    statement.setInt(1, customer);
                    checkName(QueryResult.read(statement.executeQuery()), customer);
                }
            }
            case LITERAL_LOOK_UP, RECONNECT -> checkName(QueryResult.of(connection, lookUp + customer), customer);
            case ABANDONED_CURSOR -> readFirstPage(connection);
            case COLUMNS -> {
                try (ResultSet columns = connection.getMetaData().getColumns(null, "public", "lineorder", null)) {
                    checkState(QueryResult.read(columns).rows().size() == LINEORDER_COLUMNS, "wrong columns");
                }
            }
            case INSERT -> Subject.execute(connection, "INSERT INTO visit VALUES (" + customer + ", now())");
            case MISTAKE -> divideByZero(connection);
        }
    }

    private static void repeat(Known query, Connection connection) throws SQLException {
        checkState(rowsOf(connection, query.sql()).equals(query.rows()), "another answer to %s", query.sql());
    }

    /// Without their order, as rows may tie in an ORDER BY.
    private static Multiset<String> rowsOf(Connection connection, String sql) throws SQLException {
        return ImmutableMultiset.copyOf(QueryResult.of(connection, sql).lines());
    }

    private static void checkName(QueryResult result, int customer) {
        checkState(
                result.lines().equals(List.of(String.format(Locale.ROOT, "Customer#%09d", customer))),
                "wrong customer");
    }

    private static void readFirstPage(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.setFetchSize(PAGE_ROWS);
            ResultSet rows = statement.executeQuery("SELECT lo_orderkey, lo_shipmode, lo_revenue FROM lineorder");
            for (int row = 0; row < PAGE_ROWS; row++) {
                checkState(rows.next(), "the cursor ended early");
            }
        }
        connection.setAutoCommit(true);
    }

    private static void divideByZero(Connection connection) throws SQLException {
        try {
            Subject.execute(connection, "SELECT sum(lo_revenue / lo_discount) FROM lineorder");
            throw new IllegalStateException("a division by zero gave an answer");
        } catch (SQLException e) {
            if (!PSQLState.DIVISION_BY_ZERO.getState().equals(e.getSQLState())) {
                throw e;
            }
        }
    }
}
