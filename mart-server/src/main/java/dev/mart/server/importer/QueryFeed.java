package dev.mart.server.importer;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.type.Column;
import dev.mart.server.imports.ImportSource;
import dev.mart.server.imports.Target;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The rows of a query in Mart.
final class QueryFeed implements Feed {
    private final RunSession session;
    private final List<ColumnDefinition> columns;
    private final String select;

    QueryFeed(RunSession session, ImportSource.Local source, Target target, @Nullable Window window) {
        this.session = session;
        List<Column> selected = session.columnsOf(source.query());
        columns = selected.stream().map(column -> target.column(column.name())).toList();
        int watermark = window == null ? -1 : columns.indexOf(window.column());
        if (window == null || watermark < 0) {
            select = "(" + source.query() + "\n)";
        } else {
            String name = Sql.name(selected.get(watermark).name());
            select = "SELECT * FROM (%s\n) s WHERE %s OR %s IS NULL"
                    .formatted(
                            source.query(),
                            window.holds(
                                    "CAST(" + name + " AS " + window.column().type() + ")"),
                            name);
        }
    }

    @Override
    public List<ColumnDefinition> columns() {
        return columns;
    }

    @Override
    public long writeTo(QualifiedName table) {
        return session.update("INSERT INTO %s (%s) %s"
                .formatted(Sql.name(table), Sql.names(Lists.transform(columns, ColumnDefinition::name)), select));
    }
}
