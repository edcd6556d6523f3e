package dev.mart.server.planner;

import com.google.common.collect.ImmutableList;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.engine.statistics.StatisticsGatherer;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.server.sql.Binder;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.FixedSession;
import dev.mart.server.sql.SqlParser;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// A catalog of large tables that exist only as statistics, and the way from SQL to a plan over it.
final class Warehouse extends FixedSession {
    /// Sketches of this many values take a moment to make, so they are shared.
    private static final Map<Integer, ColumnStatistics> STATISTICS = new ConcurrentHashMap<>();

    private final Planner planner = new Planner();
    private Catalog catalog = Catalog.EMPTY;
    private PlannerSettings settings = PlannerSettings.DEFAULT;

    Warehouse() {
        create("CREATE DIMENSION TABLE region (r_id INTEGER PRIMARY KEY, r_name TEXT)", 25, 25, 25);
        create(
                "CREATE DIMENSION TABLE shop (s_id INTEGER PRIMARY KEY, s_region INTEGER, s_kind INTEGER)",
                5_000,
                5_000,
                25,
                4);
        create("CREATE DIMENSION TABLE item (i_id INTEGER PRIMARY KEY, i_brand INTEGER)", 100_000, 100_000, 1_000);
        create(
                "CREATE TABLE basket (b_id BIGINT NOT NULL, b_client INTEGER, b_day INTEGER) FRAGMENT BY (b_id)",
                4_000_000,
                4_000_000,
                2_000_000,
                2_000);
        create(
                "CREATE TABLE sale (basket INTEGER NOT NULL, shop INTEGER, item INTEGER, amount INTEGER) FRAGMENT BY"
                        + " (basket)",
                20_000_000,
                4_000_000,
                5_000,
                100_000,
                500);
        create("CREATE TABLE visit (v_client INTEGER, v_day INTEGER) FRAGMENT BY (v_day)", 6_000_000, 2_000_000, 2_000);
    }

    /// Adds a table whose columns hold the numbers from 1 to their `distinct`.
    void create(String ddl, long rows, int... distinct) {
        catalog = catalog.with(new Table(((Command.CreateTable) bind(ddl)).table(), List.of(part(rows, distinct))));
    }

    /// Adds rows like those that the table has.
    void load(String name, long rows) {
        Table table = catalog.table(QualifiedName.inPublic(name)).orElseThrow();
        Part part = new Part(
                UUID.randomUUID(), rows, List.of(), table.parts().getFirst().statistics());
        catalog = catalog.with(new Table(
                table.definition(),
                ImmutableList.<Part>builder().addAll(table.parts()).add(part).build()));
    }

    void limitBroadcasts(long rows) {
        settings = new PlannerSettings(rows);
    }

    QueryPlan plan(String sql) {
        return planner.plan(((Command.Query) bind(sql)).plan(), List.of(), catalog, settings);
    }

    /// The text of EXPLAIN without its estimates, and without the columns that are scanned.
    String shape(String sql) {
        return explain(sql).replaceAll("  \\(rows=\\d+\\)", "").replaceAll("(Scan [^:\n]+):.*", "$1");
    }

    String explain(String sql) {
        return String.join("\n", planner.explain(plan(sql), catalog)) + "\n";
    }

    private Command bind(String sql) {
        return Binder.bind(SqlParser.parse(sql).getFirst(), catalog, List.of(), this)
                .command();
    }

    private static Part part(long rows, int... distinct) {
        List<ColumnStatistics> statistics = IntStream.of(distinct)
                .mapToObj(count -> STATISTICS.computeIfAbsent(count, Warehouse::ofNumbersUpTo))
                .toList();
        return new Part(UUID.randomUUID(), rows, List.of(), statistics);
    }

    private static ColumnStatistics ofNumbersUpTo(int count) {
        LongVector numbers = new LongVector(LongStream.rangeClosed(1, count).toArray(), null);
        return StatisticsGatherer.gather(new Batch(List.of(numbers), count)).getFirst();
    }
}
