package dev.mart.cli.differential;

import dev.mart.cli.harness.PlainSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/// One seed's large tables and queries. Halfway through the queries, the tables are changed.
final class StarRound {
    static final int FACTS = 100_000;

    /// Aligned columns are built once two queries have missed them.
    private static final int RUNS_OF_A_JOIN = 4;

    private final long seed;
    private final Connection mart;
    private final Connection postgres;
    private final Dice dice;
    private final List<LargeTable> dimensions = new ArrayList<>();
    private final LargeTable facts;

    StarRound(long seed, Connection mart, Connection postgres) {
        this.seed = seed;
        this.mart = mart;
        this.postgres = postgres;
        dice = new Dice(seed);
        List<LargeTable.Column> keys = new ArrayList<>();
        for (int rows : List.of(dice.between(5, 200), dice.between(300, 9000))) {
            String name = "d" + dimensions.size();
            Type type = dice.percent(25) ? Type.TEXT : Type.INTEGER;
            String key = type == Type.TEXT ? "'key ' || {}" : dice.oneOf("{}", "{}", "{} * 1000000000039");
            String declaration = type == Type.TEXT ? "text" : "bigint";
            dimensions.add(LargeTable.generate(
                    name,
                    rows,
                    List.of(new LargeTable.Column("k", type, declaration, key.replace("{}", "id"), false)),
                    dice));
            keys.add(new LargeTable.Column(
                    name,
                    type,
                    declaration,
                    key.replace("{}", LargeTable.numbers(rows + rows / 10, FACTS, dice)),
                    false));
        }
        facts = LargeTable.generate("f", FACTS, keys, dice);
    }

    void run(int queries, Tally tally) throws SQLException {
        load();
        for (int number = 0; number < queries; number++) {
            if (number == queries / 2) {
                change();
            }
            Sql query = StarQuery.generate(dice, facts, dimensions);
            String settings = "%s; %s"
                    .formatted(
                            dice.percent(15)
                                    ? "SET query_memory_limit = '%s'".formatted(dice.oneOf("300kB", "3MB"))
                                    : "RESET query_memory_limit",
                            dice.percent(15) ? "SET batch_rows = " + dice.between(100, 1000) : "RESET batch_rows");
            if (Outcome.of(postgres, query.toString()) instanceof Outcome.Rows expected) {
                Round.execute(mart, settings);
                check(query, expected, "seed %d, query %d: %s".formatted(seed, number, settings), tally);
            } else {
                tally.discarded.increment();
            }
        }
        inBoth("DROP SCHEMA star CASCADE");
    }

    private void load() throws SQLException {
        Round.execute(postgres, "SET jit = off; SET synchronous_commit = off; SET work_mem = '64MB'");
        inBoth("CREATE SCHEMA star; SET search_path = star");
        for (LargeTable dimension : dimensions) {
            inBoth(dimension.create("DIMENSION TABLE", dice.percent(80) ? ", PRIMARY KEY (k))" : ")"));
            inBoth(dimension.insert(1, dimension.rows() / 2));
            inBoth(dimension.insert(dimension.rows() / 2 + 1, dimension.rows()));
        }
        inBoth(facts.create(
                "TABLE",
                ") " + dice.oneOf("", "", "SORT BY (d0)", "FRAGMENT BY (d0)", "FRAGMENT BY (c2) SORT BY (c3)")));
        int split = dice.between(1, FACTS - 1);
        inBoth(facts.insert(1, split));
        inBoth(facts.insert(split + 1, FACTS));
        Round.execute(postgres, "ANALYZE f, d0, d1");
    }

    private void change() throws SQLException {
        Round.execute(mart, "RESET query_memory_limit");
        inBoth("DELETE FROM f WHERE id % 7 = 3 OR id BETWEEN 5000 AND 9000");
        inBoth("DELETE FROM d0 WHERE id % 5 = 0");
        inBoth("UPDATE d1 SET c1 = 2, c4 = 'ab' WHERE id % 3 = 0");
        inBoth("ALTER TABLE f DROP COLUMN c8; ALTER TABLE f ADD COLUMN c8 integer" + dice.oneOf("", " DEFAULT 2"));
        inBoth("UPDATE f SET c8 = id % 4 WHERE id % 50 = 0");
    }

    private void check(Sql query, Outcome.Rows expected, String context, Tally tally) {
        String text = query.toString();
        for (int run = 0; run < (text.contains(" JOIN ") ? RUNS_OF_A_JOIN : 1); run++) {
            Outcome actual = Outcome.of(mart, text);
            if (!actual.equals(expected)) {
                String shrunk = query.shrink(smaller -> Outcome.of(postgres, smaller) instanceof Outcome.Rows answer
                        && Round.failsLike(Outcome.of(mart, smaller), actual, answer));
                tally.differences.add(
                        "%s; %s\n    %s\n    shrunk: %s".formatted(context, text, actual.unlike(expected), shrunk));
                return;
            }
        }
        tally.agree(text, expected);
    }

    private void inBoth(String sql) throws SQLException {
        Round.execute(postgres, PlainSql.of(sql));
        Round.execute(mart, sql);
    }
}
