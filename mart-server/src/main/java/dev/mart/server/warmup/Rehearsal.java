package dev.mart.server.warmup;

import com.google.common.collect.ImmutableMap;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.rpc.RecordCodec;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sources;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.segment.Segment;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.server.planner.Planner;
import dev.mart.server.planner.PlannerSettings;
import dev.mart.server.planner.QueryPlan;
import dev.mart.server.sql.Binder;
import dev.mart.server.sql.BoundStatement;
import dev.mart.server.sql.Command;
import dev.mart.server.sql.FixedSession;
import dev.mart.server.sql.SqlParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Takes a star query over made-up tables from its text to its rows. The JVM then has the classes of the parser,
/// the planner and the engine, and has compiled their hottest loops, before a user's first query waits for that.
public final class Rehearsal {
    private static final String QUERY = """
        SELECT kind, day, sum(amount * units), count(*), min(name)
        FROM sale JOIN item ON sale.item = item.id
        WHERE kind IN ('kind 1', 'kind 2') AND id > 0 AND day BETWEEN 1 AND 3
        GROUP BY kind, day ORDER BY kind, day DESC\
        """;
    private static final int ITEMS = 4096;
    private static final int KINDS = 4;
    private static final int DAYS = 5;
    private static final int RUNS = 4;
    private static final long MEMORY_BYTES = 64 << 20;
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private final Map<UUID, Segment> rows = new HashMap<>();
    private Catalog catalog = Catalog.EMPTY;

    Rehearsal() {
        add(
                "item",
                true,
                ITEMS,
                ImmutableMap.of(
                        "id", numbers(ITEMS, ITEMS), "kind", texts("kind ", KINDS), "name", texts("name ", ITEMS)));
        int sales = Segments.MAX_ROWS;
        add(
                "sale",
                false,
                sales,
                ImmutableMap.of(
                        "item",
                        numbers(sales, ITEMS),
                        "day",
                        numbers(sales, DAYS),
                        "units",
                        numbers(sales, 1000),
                        "amount",
                        numbers(sales, sales * 2)));
    }

    /// Rehearses in the background, once in a process.
    public static void start() {
        if (!STARTED.getAndSet(true)) {
            Thread.ofPlatform().daemon().name("rehearsal").start(() -> new Rehearsal().run());
        }
    }

    Batch run() {
        BoundStatement bound = Binder.bind(SqlParser.parse(QUERY).getFirst(), catalog, List.of(), new FixedSession());
        QueryPlan plan = new Planner()
                .plan(((Command.Query) bound.command()).plan(), List.of(), catalog, PlannerSettings.DEFAULT);
        // As a worker gets it.
        PlanNode root = RecordCodec.decode(PlanNode.class, RecordCodec.encode(PlanNode.class, plan.root()));
        Batch answer = new Batch(List.of(), 0);
        for (int run = 0; run < RUNS; run++) {
            try (MemoryBudget memory = new MemoryBudget(MEMORY_BYTES)) {
                answer = Sources.collect(
                        new OneNode(catalog, rows, plan.parameters(), memory).rowsOf(root), root.types(), memory);
            }
        }
        return answer;
    }

    private void add(String name, boolean dimension, int size, Map<String, Vector> columns) {
        List<ColumnDefinition> definitions = columns.entrySet().stream()
                .map(column -> {
                    SqlType type = column.getValue() instanceof TextVector ? SqlType.VARCHAR : SqlType.INTEGER;
                    return new ColumnDefinition(
                            column.getKey(), type, false, new Expression.Constant(Value.NULL, type));
                })
                .toList();
        var table = new TableDefinition(
                UUID.randomUUID(),
                QualifiedName.inPublic(name),
                dimension,
                definitions,
                List.of(),
                List.of(),
                List.of());
        catalog = catalog.with(new Table(table, List.of()));
        rows.put(
                table.id(),
                Segments.encode(new Batch(List.copyOf(columns.values()), size)).open());
    }

    /// Counts up to `distinct`, again and again.
    private static Vector numbers(int size, int distinct) {
        return new LongVector(
                LongStream.range(0, size).map(row -> row % distinct).toArray(), null);
    }

    private static Vector texts(String prefix, int distinct) {
        TextBuilder texts = new TextBuilder(ITEMS);
        IntStream.range(0, ITEMS).forEach(row -> texts.appendString(prefix + row % distinct));
        return texts.build();
    }
}
