package dev.mart.bench.speed;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.math.Quantiles;
import dev.mart.bench.workload.TpchWorkload;
import dev.mart.bench.workload.Workload;
import dev.mart.cli.client.QueryResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// `mart-bench/run joins`: TPC-H's lineitem joined to three copies of its orders, each laid out for another strategy.
@Command(name = "joins", description = "One join by each of the three strategies, with the bytes that it sends.")
public final class JoinsCommand implements Callable<Integer> {
    private static final int WARM_UPS = 30;
    private static final String COLUMNS =
            "(o_orderkey BIGINT, o_custkey INTEGER, o_orderdate DATE, o_orderpriority VARCHAR)";
    private static final String QUERY = """
        SELECT o_orderpriority, count(*), sum(l_extendedprice) FROM lineitem JOIN %s ON o_orderkey = l_orderkey
        WHERE o_orderdate >= DATE '1994-01-01' GROUP BY o_orderpriority ORDER BY o_orderpriority\
        """;

    private record Layout(String strategy, String kind, String clauses) {}

    private static final List<Layout> LAYOUTS = List.of(
            new Layout("map-side", "DIMENSION TABLE", ""),
            new Layout("co-located", "TABLE", "FRAGMENT BY (o_orderkey) SORT BY (o_orderkey)"),
            new Layout("reduce-side", "TABLE", "FRAGMENT BY (o_custkey)"));

    @Spec
    CommandSpec spec;

    @Option(names = "--scale", paramLabel = "N", description = "TPC-H's scale. Default: 1.")
    double scale = 1;

    @Option(names = "--rounds", paramLabel = "N", description = "Timed runs of each join. Default: 5.")
    int rounds = 5;

    @Mixin
    Arena arena = new Arena();

    @Override
    public Integer call() throws IOException, SQLException {
        checkArgument(rounds >= 1, "at least one round must be timed");
        PrintWriter out = spec.commandLine().getOut();
        Workload workload = new TpchWorkload(scale);
        try (Arena.Server mart = arena.startMart(workload, out);
                Statement statement = mart.connection().createStatement()) {
            Answer expected;
            try (Connection duckDb = DuckDb.load(arena.files(workload), arena.folder(workload))) {
                expected = Answer.of(duckDb, QUERY.formatted("orders"));
            }
            statement.execute("SET join.broadcast.maxrow = 0; DROP TABLE IF EXISTS laid_out");
            out.printf("%n| Strategy | Layout of orders | Median (ms) | Bytes sent |%n|---|---|---:|---:|%n");
            for (Layout layout : LAYOUTS) {
                statement.execute("CREATE %s laid_out %s %s".formatted(layout.kind(), COLUMNS, layout.clauses()));
                statement.execute(
                        "INSERT INTO laid_out SELECT o_orderkey, o_custkey, o_orderdate, o_orderpriority FROM orders");
                out.println(measure(mart, layout, expected));
                statement.execute("DROP TABLE laid_out");
            }
        }
        return 0;
    }

    private String measure(Arena.Server mart, Layout layout, Answer expected) throws SQLException, IOException {
        String sql = QUERY.formatted("laid_out");
        String plan = String.join(
                "\n", QueryResult.of(mart.connection(), "EXPLAIN " + sql).lines());
        checkState(plan.contains(layout.strategy()), "the join is not %s:\n%s", layout.strategy(), plan);
        long sentBefore = mart.admin().sentBytes();
        List<Double> millis = new ArrayList<>();
        for (int round = 0; round < WARM_UPS + rounds; round++) {
            Answer answer = Answer.of(mart.connection(), sql);
            Optional<String> difference = answer.differenceFrom(expected, sql);
            checkState(difference.isEmpty(), "the %s join differs from DuckDB's: %s", layout.strategy(), difference);
            millis.add(answer.millis());
        }
        return String.format(
                Locale.ROOT,
                "| %s | %s | %.1f | %,d |",
                layout.strategy(),
                layout.clauses().isEmpty() ? "dimension" : layout.clauses(),
                Quantiles.median().compute(millis.subList(WARM_UPS, millis.size())),
                (mart.admin().sentBytes() - sentBefore) / millis.size());
    }
}
