package dev.mart.cli.differential;

import com.google.common.collect.Lists;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.PlainSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// One seed's tables and queries. Mart holds the tables three times over, in schemas between which each table's
/// placement rotates.
final class Round {
    private static final int TABLES = 6;
    private static final int MAX_ANSWER_ROWS = 1000;
    private static final List<RandomTable.Placement> PLACEMENTS = List.of(RandomTable.Placement.values());
    private static final Path REPORTS = Path.of("target/differential");

    private static final int QUERIES_PER_EXPLAIN = 10;
    private static final Pattern COMPARED_DIGIT = Pattern.compile("(?<=[=<>] )\\d(?=\\))");

    /// Too little for any operator to keep its rows in memory.
    private static final String FORCE_SPILLING = "SET query_memory_limit = '1kB'";

    private final long seed;
    private final Connection mart;
    private final Connection postgres;
    private final Dice dice;
    private final List<RandomTable> tables;
    private final List<Integer> firstPlacements;

    Round(long seed, Connection mart, Connection postgres) {
        this.seed = seed;
        this.mart = mart;
        this.postgres = postgres;
        dice = new Dice(seed);
        tables = IntStream.rangeClosed(1, TABLES)
                .mapToObj(i -> RandomTable.generate("t" + i, dice))
                .toList();
        boolean allAlike = dice.percent(25);
        firstPlacements = dice.several(TABLES, TABLES, () -> allAlike ? 0 : dice.between(0, PLACEMENTS.size() - 1));
    }

    /// Runs each query in `turns` of the three schemas.
    void run(int queries, int turns, Tally tally) throws SQLException, IOException {
        load();
        for (int number = 0; number < queries; ) {
            Sql query = RandomQuery.generate(dice, tables);
            if (Outcome.of(postgres, query.toString()) instanceof Outcome.Rows expected
                    && expected.lines().size() <= MAX_ANSWER_ROWS) {
                check(number++, query, expected, turns, tally);
            } else {
                tally.discarded.increment();
            }
        }
        execute(postgres, "DROP SCHEMA " + schema(0) + " CASCADE");
        for (int turn = 0; turn < PLACEMENTS.size(); turn++) {
            execute(mart, "DROP SCHEMA " + schema(turn) + " CASCADE");
        }
    }

    private void load() throws SQLException {
        execute(postgres, "SET jit = off; SET synchronous_commit = off");
        // A key would let PostgreSQL accept ungrouped columns that are an error in the placements without one.
        execute(
                postgres,
                PlainSql.of(create(0)).replace(", PRIMARY KEY (id)", "") + "; ANALYZE "
                        + String.join(", ", Lists.transform(tables, RandomTable::name)));
        for (int turn = 0; turn < PLACEMENTS.size(); turn++) {
            execute(mart, create(turn));
        }
    }

    private void check(int number, Sql query, Outcome.Rows expected, int turns, Tally tally)
            throws SQLException, IOException {
        String text = query.toString();
        Dice settingsDice = new Dice(Objects.hash(seed, number));
        for (int i = 0; i < turns; i++) {
            int turn = (number + i) % PLACEMENTS.size();
            String settings = settings(settingsDice);
            execute(mart, "SET search_path = " + schema(turn) + "; " + settings);
            Outcome actual = Outcome.of(mart, text);
            if (!actual.equals(expected)) {
                tally.differences.add(report(number, query, actual, turn, settings));
                return;
            }
        }
        // The same shape with other constants runs the plan that is now cached. Equal constants stay equal,
        // as the copies of an expression that break a window's ties must.
        Map<String, String> others = new HashMap<>();
        String variant = COMPARED_DIGIT
                .matcher(text)
                .replaceAll(digit -> others.computeIfAbsent(digit.group(), _ -> Type.INTEGER.literal(settingsDice)));
        if (!variant.equals(text)
                && Outcome.of(postgres, variant) instanceof Outcome.Rows answer
                && !Outcome.of(mart, variant).equals(answer)) {
            tally.differences.add("seed %d: %s\n    differs when run after %s".formatted(seed, variant, text));
            return;
        }
        if (number % QUERIES_PER_EXPLAIN == 0 || !tally.planWords.containsAll(Tally.PLAN_WORDS)) {
            tally.notePlan(String.join(
                    "\n", QueryResult.of(mart, "EXPLAIN ANALYZE " + text).lines()));
        }
        tally.agree(text, expected);
    }

    /// Tables this small would always be broadcast, so half the time that is turned off.
    private static String settings(Dice dice) {
        return String.join(
                "; ",
                dice.percent(35) ? "SET batch_rows = " + dice.between(1, 3) : "RESET batch_rows",
                dice.percent(25) ? FORCE_SPILLING : "RESET query_memory_limit",
                dice.percent(50) ? "SET join.broadcast.maxrow = 0" : "RESET join.broadcast.maxrow");
    }

    /// Shrinks the query, and writes a script that shows the difference.
    private String report(int number, Sql query, Outcome actual, int turn, String settings) throws IOException {
        String shrunk = query.shrink(smaller -> Outcome.of(postgres, smaller) instanceof Outcome.Rows expected
                && failsLike(Outcome.of(mart, smaller), actual, expected));
        String answers = "PostgreSQL: %s\nMart: %s\nBefore shrinking: %s"
                .formatted(Outcome.of(postgres, shrunk), Outcome.of(mart, shrunk), query);
        Path script = Files.createDirectories(REPORTS).resolve("seed-%d-query-%d.sql".formatted(seed, number));
        Files.writeString(
                script,
                "%s;\n%s;\n%s;\n%s\n"
                        .formatted(
                                script(turn, table -> shrunk.contains(table.name())),
                                settings,
                                shrunk,
                                answers.replaceAll("(?m)^", "-- ")));
        return "%s: %s\n    %s".formatted(script, actual instanceof Outcome.Refusal ? actual : "wrong answer", shrunk);
    }

    static boolean failsLike(Outcome outcome, Outcome original, Outcome.Rows expected) {
        return original instanceof Outcome.Refusal refusal
                ? outcome instanceof Outcome.Refusal other && other.state().equals(refusal.state())
                : outcome instanceof Outcome.Rows && !outcome.equals(expected);
    }

    private String create(int turn) {
        return "CREATE SCHEMA %s; SET search_path = %s; %s"
                .formatted(schema(turn), schema(turn), script(turn, _ -> true));
    }

    private String script(int turn, Predicate<RandomTable> wanted) {
        return IntStream.range(0, TABLES)
                .filter(i -> wanted.test(tables.get(i)))
                .mapToObj(
                        i -> tables.get(i).script(PLACEMENTS.get((firstPlacements.get(i) + turn) % PLACEMENTS.size())))
                .flatMap(List::stream)
                .collect(Collectors.joining(";\n"));
    }

    private String schema(int turn) {
        return "seed_%d_turn_%d".formatted(seed, turn);
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
