package dev.mart.server.http;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.catalog.Rights;
import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.catalog.View;
import dev.mart.server.cluster.Database;
import dev.mart.server.cluster.Snapshot;
import dev.mart.server.cluster.Transaction;
import io.vertx.core.http.HttpMethod;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The route that describes tables and views. Unlike `/tables` it asks no worker, so it is quick however many there
/// are.
final class RelationRoutes {
    enum Kind {
        FACT,
        DIMENSION,
        VIEW
    }

    record Field(String name, String type, boolean notNull) {}

    /// `columns` refer to the primary key of the table with this schema and name.
    record Reference(List<String> columns, String schema, String name) {}

    /// A table has `rows` and keys, and a view has `sql`.
    record Description(
            String schema,
            String name,
            Kind kind,
            List<Field> columns,
            @Nullable Long rows,
            List<String> primaryKey,
            List<Reference> foreignKeys,
            List<String> fragmentBy,
            List<String> sortBy,
            @Nullable String sql) {}

    private final Database database;

    RelationRoutes(Database database) {
        this.database = database;
    }

    List<Route> routes() {
        return List.of(new Route(HttpMethod.GET, Route.API + "/relations", this::list).openTo(Clearance.USER));
    }

    private ApiResponse list(ApiRequest request) {
        try (Transaction transaction = database.begin();
                Snapshot snapshot = transaction.snapshot()) {
            Rights rights = snapshot.catalog().access().rightsOf(request.user());
            return ApiResponse.ok(snapshot.catalog().relations().stream()
                    .filter(relation -> rights.hasAny(Securable.of(relation)))
                    .map(relation -> switch (relation) {
                        case Table table -> describe(table, snapshot.catalog());
                        case View view -> describe(view);
                    })
                    .sorted(Comparator.comparing(Description::schema).thenComparing(Description::name))
                    .toList());
        }
    }

    private static Description describe(Table table, Catalog catalog) {
        TableDefinition definition = table.definition();
        List<String> names = Lists.transform(definition.columns(), ColumnDefinition::name);
        return new Description(
                table.qualifiedName().schema(),
                table.qualifiedName().name(),
                definition.dimension() ? Kind.DIMENSION : Kind.FACT,
                Lists.transform(
                        definition.columns(),
                        column -> new Field(column.name(), column.type().toString(), column.notNull())),
                table.rows(),
                Lists.transform(definition.primaryKey(), names::get),
                Lists.transform(catalog.foreignKeys(definition), key -> {
                    QualifiedName target =
                            catalog.table(key.table()).orElseThrow().qualifiedName();
                    return new Reference(Lists.transform(key.columns(), names::get), target.schema(), target.name());
                }),
                Lists.transform(definition.fragmentBy(), names::get),
                Lists.transform(definition.sortBy(), key -> names.get(key.column())),
                null);
    }

    private static Description describe(View view) {
        return new Description(
                view.qualifiedName().schema(),
                view.qualifiedName().name(),
                Kind.VIEW,
                Lists.transform(
                        view.columns(),
                        column -> new Field(column.name(), column.type().toString(), false)),
                null,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                view.sql());
    }
}
