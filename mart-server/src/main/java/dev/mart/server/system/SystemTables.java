package dev.mart.server.system;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.QuotingFunctions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Finds the system tables.
public final class SystemTables {
    public static final String PG_CATALOG = "pg_catalog";
    public static final String INFORMATION_SCHEMA = "information_schema";
    public static final String MART = "mart";
    public static final ImmutableSet<String> SCHEMAS = ImmutableSet.of(PG_CATALOG, INFORMATION_SCHEMA, MART);

    private static final ImmutableMap<QualifiedName, SystemTable<?>> BY_NAME = Stream.of(
                    RelationCatalogs.tables(),
                    KeyCatalogs.tables(),
                    TypeCatalogs.tables(),
                    ServerCatalogs.tables(),
                    EmptyCatalogs.tables(),
                    InformationSchema.tables(),
                    MartSchema.tables())
            .<SystemTable<?>>flatMap(List::stream)
            .collect(ImmutableMap.toImmutableMap(SystemTable::name, table -> table));

    private static final SystemTable<String> KEY_WORDS = SystemTable.of(
                    PG_CATALOG, "pg_get_keywords", _ -> QuotingFunctions.KEY_WORDS)
            .column("word", TypeKind.TEXT, word -> word);

    private SystemTables() {}

    public static Optional<SystemTable<?>> find(QualifiedName name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /// The table that a function of no arguments gives.
    public static Optional<SystemTable<?>> ofFunction(String name) {
        return name.equals(KEY_WORDS.name().name()) ? Optional.of(KEY_WORDS) : Optional.empty();
    }

    static Collection<SystemTable<?>> all() {
        return BY_NAME.values();
    }
}
