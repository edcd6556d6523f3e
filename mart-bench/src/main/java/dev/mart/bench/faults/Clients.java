package dev.mart.bench.faults;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.mart.bench.faults.Client.Tally;
import dev.mart.cli.client.QueryResult;
import java.io.IOException;
import java.io.StringReader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.postgresql.PGConnection;

/// Two writers and a reader that run all through the faults. A statement may fail for want of a node, but nothing may
/// contradict the [Ledger].
final class Clients implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration HURRY = Duration.ofSeconds(1);
    /// Lost connections, nodes that stop or stand by, and lost nodes. One fault never leaves too few workers for a
    /// write.
    private static final Set<String> EXCUSED = Set.of("08", "57P", "58000");

    private final Ledger ledger = new Ledger();
    private final AtomicInteger nextBatch = new AtomicInteger();
    private final List<String> violations = new CopyOnWriteArrayList<>();
    private final List<String> unexplained = new CopyOnWriteArrayList<>();
    private final Multiset<String> failures = ConcurrentHashMultiset.create();
    private final Client reader;
    private final List<Client> writers;
    private volatile String lastFailure = "none";

    Clients(DataSource source) throws SQLException {
        try (Connection connection = source.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(Ledger.SCHEMA);
        }
        reader = new Client(source, this::audit, this::failed);
        writers = List.of(new Client(source, this::write, this::failed), new Client(source, this::write, this::failed));
        all().forEach(Client::start);
    }

    private Stream<Client> all() {
        return Stream.concat(Stream.of(reader), writers.stream());
    }

    private void write(Connection connection) throws SQLException, IOException {
        int batch = nextBatch.getAndIncrement();
        connection.setAutoCommit(false);
        connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("COPY entry FROM STDIN (FORMAT csv)", new StringReader(Ledger.entries(batch)));
        try (Statement statement = connection.createStatement()) {
            for (String rewrite : Ledger.rewrites(batch)) {
                statement.execute(rewrite);
            }
        }
        Optional<String> note = Ledger.note(batch);
        if (note.isPresent()) {
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO receipt VALUES (?, ?)")) {
                insert.setInt(1, batch);
                insert.setString(2, note.get());
                insert.execute();
            }
        }
        ledger.committing(batch);
        connection.commit();
        ledger.acknowledged(batch);
    }

    private void audit(Connection connection) throws SQLException {
        BitSet due = ledger.promised();
        ledger.check(QueryResult.of(connection, Ledger.AUDIT).lines(), due).ifPresent(violations::add);
    }

    private void failed(Exception failure) {
        String state = failure instanceof SQLException error ? Strings.nullToEmpty(error.getSQLState()) : "";
        lastFailure = state + " " + failure;
        failures.add(state + " "
                + Strings.nullToEmpty(failure.getMessage())
                        .lines()
                        .findFirst()
                        .orElse("")
                        .replaceAll("\\S*\\d\\S*", "*"));
        if (EXCUSED.stream().noneMatch(state::startsWith)) {
            unexplained.add("%tT %s".formatted(LocalTime.now(ZoneId.systemDefault()), lastFailure));
        }
    }

    /// Returns at a moment when every client is in the midst of a statement, and will go on without a rest for a while.
    void hurry() throws IOException, InterruptedException {
        all().forEach(client -> client.hurry(PATIENCE));
        awaitProgress();
        all().forEach(client -> client.hurry(HURRY));
    }

    /// Waits until each client has finished a piece of work that it began after this call.
    void awaitProgress() throws IOException, InterruptedException {
        Map<Client, Long> before = all().collect(Collectors.toMap(client -> client, Client::successes));
        Stopwatch waited = Stopwatch.createStarted();
        while (before.entrySet().stream().anyMatch(client -> client.getKey().successes() < client.getValue() + 2)) {
            if (waited.elapsed().compareTo(PATIENCE) > 0) {
                throw new IOException("the clients make no progress; their last failure was " + lastFailure);
            }
            Thread.sleep(50);
        }
    }

    Tally takeReads() {
        return reader.takeTally();
    }

    Tally takeWrites() {
        return writers.stream().map(Client::takeTally).reduce(Tally.NONE, Tally::and);
    }

    /// The statements that failed, by SQLSTATE and message, less its ids and addresses.
    Multiset<String> failures() {
        return Multisets.copyHighestCountFirst(failures);
    }

    /// The failures that no single fault explains. They break no promise about data, so the run goes on.
    List<String> unexplained() {
        return unexplained;
    }

    List<String> violations() {
        return violations;
    }

    String summary() {
        return "%,d commits were acknowledged and %,d answers checked"
                .formatted(writers.stream().mapToLong(Client::successes).sum(), reader.successes());
    }

    @Override
    public void close() {
        all().forEach(Client::close);
    }
}
