package dev.mart.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.io.Resources;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/// The tables, rows and 22 queries of TPC-H, as the library io.trino.tpch gives them.
public record TpchWorkload(double scale) implements Workload {
    private static final int QUERIES = 22;
    /// The other tables are dimensions, whose first column is their key.
    private static final Map<String, String> FACT_LAYOUTS = Map.of(
            "partsupp", "FRAGMENT BY (ps_partkey)",
            "orders", "FRAGMENT BY (o_orderkey) SORT BY (o_orderkey)",
            "lineitem", "FRAGMENT BY (l_orderkey) SORT BY (l_orderkey)");

    private static final Pattern VIEW = Pattern.compile("(?is)\\s*CREATE (?:OR REPLACE )?VIEW (\\w+) AS(.+?);(.+)");

    @Override
    public String name() {
        return Workload.nameAt("tpch", scale);
    }

    @Override
    public String schema() {
        return TpchTable.getTables().stream().map(TpchWorkload::createTable).collect(joining(";\n"));
    }

    private static String createTable(TpchTable<?> table) {
        String columns = table.getColumns().stream()
                .map(column -> column.getColumnName() + " " + typeOf(column))
                .collect(joining(", "));
        String layout = FACT_LAYOUTS.get(table.getTableName());
        return layout != null
                ? "CREATE TABLE %s (%s) %s".formatted(table.getTableName(), columns, layout)
                : "CREATE DIMENSION TABLE %s (%s, PRIMARY KEY (%s))"
                        .formatted(
                                table.getTableName(),
                                columns,
                                table.getColumns().getFirst().getColumnName());
    }

    private static String typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> column.getColumnName().endsWith("_orderkey") ? "BIGINT" : "INTEGER";
            case INTEGER -> "INTEGER";
            case DOUBLE -> "DECIMAL(15, 2)";
            case DATE -> "DATE";
            case VARCHAR -> "VARCHAR";
        };
    }

    @Override
    public List<String> tables() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    @Override
    public void write(String table, OutputStream out) throws IOException {
        Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
        for (TpchEntity row : TpchTable.getTable(table).createGenerator(scale, 1, 1)) {
            // The library ends each line with a delimiter.
            String line = row.toLine();
            writer.append(line, 0, line.length() - 1).append('\n');
        }
        writer.flush();
    }

    @Override
    public String copyOptions() {
        return "FORMAT csv, DELIMITER '|'";
    }

    @Override
    public List<String> queryNames() {
        return IntStream.rangeClosed(1, QUERIES)
                .mapToObj(number -> "q" + number)
                .toList();
    }

    /// The library's text, with two changes that the benchmark's rules provide for: query 11's fraction shrinks with
    /// the scale, and query 15's view becomes a WITH clause.
    @Override
    public String query(String name, RandomGenerator random) {
        String sql = read(name).replaceAll("(?m)^--.*\n", "");
        if (name.equals("q11") && scale > 1) {
            sql = sql.replace("0.0001", String.format(Locale.ROOT, "%.10f", 0.0001 / scale));
        }
        return CharMatcher.anyOf("; \n").trimFrom(VIEW.matcher(sql).replaceFirst("WITH $1 AS ($2)$3"));
    }

    private static String read(String name) {
        try {
            return Resources.toString(Resources.getResource(TpchTable.class, "queries/" + name + ".sql"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
