package dev.mart.server.planner.estimate;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.ColumnStatistics;
import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/// What the statistics of their parts say of whole tables. Each version of a table is worked out once.
final class TableEstimates {
    /// A sketch that comes this close to the number of rows is taken to have counted a unique column.
    private static final double NEARLY_ALL = 0.8;

    private static final LoadingCache<Table, Estimate> ESTIMATES =
            Caffeine.newBuilder().weakKeys().build(TableEstimates::measure);

    private TableEstimates() {}

    static Estimate of(Table table) {
        return ESTIMATES.get(table);
    }

    private static Estimate measure(Table table) {
        TableDefinition definition = table.definition();
        List<Part> parts = table.rowParts();
        // The statistics also cover the rows that have been deleted since.
        double written =
                Estimate.bounded((double) parts.stream().mapToLong(Part::rows).sum());
        double rows = Estimate.bounded((double) table.rows());
        List<ColumnEstimate> columns = new ArrayList<>();
        for (ColumnDefinition column : definition.columns()) {
            int block = definition.storage().block(columns.size());
            ColumnStatistics merged = parts.stream()
                    .filter(part -> block < part.statistics().size())
                    .map(part -> part.statistics().get(block))
                    .reduce(ColumnStatistics.EMPTY, ColumnStatistics::plus);
            columns.add(measure(column.type(), merged, written));
        }
        columns.add(ColumnEstimate.ofDistinct(rows)); // The rows' ids.
        return new Estimate(rows, columns);
    }

    private static ColumnEstimate measure(SqlType type, ColumnStatistics column, double rows) {
        double values = rows - (double) column.nulls();
        double distinct = column.distinct() >= NEARLY_ALL * values ? values : Math.rint(column.distinct());
        double span = column.max() - column.min() + 1;
        if (type.layout() == Layout.LONG && distinct >= NEARLY_ALL * span) {
            distinct = Math.min(span, values);
        }
        boolean ranged = type.layout() != Layout.TEXT && type.layout() != Layout.INTERVAL;
        return new ColumnEstimate(
                distinct,
                rows,
                1 - values / rows,
                ranged ? column.min() : Double.NaN,
                ranged ? column.max() : Double.NaN);
    }
}
