package dev.mart.server.system;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.function.CatalogFunctions;
import dev.mart.engine.function.QuotingFunctions;
import dev.mart.engine.value.Reference;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/// Makes values of `regclass` and its kin, from names or OIDs.
public final class References {
    /// Other spellings of types, with the names that the catalog has for them.
    private static final ImmutableMap<String, String> TYPE_ALIASES =
            ImmutableMap.of("int", "int4", "decimal", "numeric", "float", "float8");

    private References() {}

    /// `name` is text, which may also be an OID in digits. Unless the object is `required`, a missing one is NULL.
    public static Expression find(Directory directory, Expression name, TypeKind kind, boolean required) {
        Map<String, String> known = new HashMap<>();
        BiConsumer<Reference, List<String>> add = (reference, spellings) -> {
            known.put(Long.toString(reference.oid()), reference.encode());
            spellings.forEach(spelling -> known.putIfAbsent(spelling, reference.encode()));
        };
        String objects = switch (kind) {
            case REGCLASS -> {
                // A table may have the name that is shown for an index.
                for (Entry.OfRelation.Kind each : Entry.OfRelation.Kind.values()) {
                    directory
                            .relations(each)
                            .forEach(relation -> add.accept(
                                    new Reference(relation.oid(), relation.sqlName()),
                                    List.of(
                                            relation.sqlName(),
                                            relation.qualifiedSqlName(),
                                            relation.schema().isTemporary() && relation.visible()
                                                    ? QualifiedName.TEMPORARY + "." + relation.sqlName()
                                                    : Directory.DATABASE + "." + relation.qualifiedSqlName())));
                }
                yield "relation";
            }
            case REGNAMESPACE -> addNamed(directory.schemas(), "schema", add);
            case REGROLE -> addNamed(directory.roles(), "role", add);
            case REGTYPE -> {
                Stream.of(TypeKind.values()).forEach(type -> add.accept(ofType(type), spellings(type)));
                yield "type";
            }
            case REGPROC -> {
                Stream.of(TypeKind.values())
                        .flatMap(type ->
                                TypeCatalogs.CONVERSIONS.stream().map(ending -> TypeCatalogs.conversion(type, ending)))
                        .forEach(function -> add.accept(
                                function, List.of(function.name(), SystemTables.PG_CATALOG + "." + function.name())));
                yield "function";
            }
            default -> throw new IllegalArgumentException(kind + " is no reference");
        };
        Expression found = new Expression.Call(
                CatalogFunctions.FIND,
                List.of(
                        name,
                        CatalogFunctions.dictionary(known),
                        Lookups.constant(objects, TypeKind.TEXT),
                        Lookups.constant(required, TypeKind.BOOLEAN)),
                SqlType.of(kind));
        return name instanceof Expression.Constant ? ConstantFolder.fold(found, List.of()) : found;
    }

    private static String addNamed(
            Collection<? extends Entry> entries, String objects, BiConsumer<Reference, List<String>> add) {
        for (Entry entry : entries) {
            String name = QuotingFunctions.identifier(entry.name());
            add.accept(new Reference(entry.oid(), name), List.of(name));
        }
        return objects;
    }

    private static Reference ofType(TypeKind type) {
        return new Reference(PgType.of(type).oid(), type.sqlName());
    }

    private static List<String> spellings(TypeKind type) {
        String name = PgType.of(type).name();
        // Without quotes, `char` is another type.
        Stream<String> own = type == TypeKind.CHAR ? Stream.of(type.sqlName()) : Stream.of(type.sqlName(), name);
        Stream<String> others = type.isArray() && !type.isVector()
                ? spellings(type.element()).stream().map(element -> element + "[]")
                : Maps.filterValues(TYPE_ALIASES, name::equals).keySet().stream();
        return Stream.concat(own, others).toList();
    }
}
