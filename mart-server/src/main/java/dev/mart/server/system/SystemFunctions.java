package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.NAME;
import static dev.mart.common.type.TypeKind.NAME_ARRAY;
import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.REGCLASS;
import static dev.mart.common.type.TypeKind.REGNAMESPACE;
import static dev.mart.common.type.TypeKind.REGROLE;
import static dev.mart.common.type.TypeKind.REGTYPE;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.server.system.Lookups.byOid;
import static dev.mart.server.system.Lookups.constant;
import static dev.mart.server.system.Lookups.lookUp;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableListMultimap;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.QuotingFunctions;
import dev.mart.engine.value.TextOutput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The functions of `pg_catalog` that read the catalog.
public final class SystemFunctions {
    /// Gives the expression for a call, whose arguments have been cast to the parameters.
    public interface Body {
        Expression of(Directory directory, List<Expression> arguments);
    }

    public record Overload(List<SqlType> parameters, Body body) {}

    private static final ImmutableListMultimap<String, Overload> OVERLOADS = new SystemFunctions().all();

    private final ImmutableListMultimap.Builder<String, Overload> overloads = ImmutableListMultimap.builder();

    private SystemFunctions() {}

    /// A call takes the first that accepts its arguments.
    public static List<Overload> named(String name) {
        return OVERLOADS.get(name);
    }

    private ImmutableListMultimap<String, Overload> all() {
        defineNames();
        defineTemporarySchemas();
        defineDefinitions();
        defineSizes();
        defineAbsences();
        for (Signal signal : Signal.values()) {
            define(signal.function(), List.of(INTEGER), (_, processId) -> signal.call(processId.getFirst()));
        }
        PrivilegeFunctions.define(this);
        return overloads.build();
    }

    /// Spaces separate the `names`.
    void define(String names, List<TypeKind> parameters, Body body) {
        Splitter.on(' ')
                .split(names)
                .forEach(name -> overloads.put(
                        name, new Overload(parameters.stream().map(SqlType::of).toList(), body)));
    }

    /// Also defines the function with a last argument that asks for pretty text, and changes nothing.
    private void definePretty(String names, List<TypeKind> parameters, Body body) {
        define(names, parameters, body);
        define(names, Stream.concat(parameters.stream(), Stream.of(BOOLEAN)).toList(), body);
    }

    private void defineNames() {
        for (TypeKind kind : List.of(REGCLASS, REGTYPE, REGNAMESPACE, REGROLE)) {
            define(
                    "to_" + kind.sqlName(),
                    List.of(TEXT),
                    (directory, name) -> References.find(directory, name.getFirst(), kind, false));
        }
        define(
                "pg_table_is_visible",
                List.of(OID),
                (directory, oid) -> byOid(oid.getFirst(), directory.relations(), BOOLEAN, Entry.OfRelation::visible));
        define(
                "pg_type_is_visible",
                List.of(OID),
                (_, oid) -> isAmong(
                        oid.getFirst(),
                        Stream.of(TypeKind.values()).map(kind -> PgType.of(kind).oid())));
        define(
                "pg_collation_is_visible",
                List.of(OID),
                (_, oid) -> isAmong(oid.getFirst(), TypeCatalogs.COLLATIONS.keySet().stream()));
        define(
                "pg_get_userbyid",
                List.of(OID),
                (directory, oid) -> lookUp(
                        oid.getFirst(),
                        directory.roles().stream()
                                .collect(Collectors.toMap(role -> Long.toString(role.oid()), Entry::name)),
                        "unknown (OID=%s)",
                        NAME));
        define(
                "pg_encoding_to_char",
                List.of(INTEGER),
                (_, code) -> lookUp(code.getFirst(), Map.of(Integer.toString(ServerCatalogs.UTF8), "UTF8"), "", NAME));
        define(
                "current_schemas",
                List.of(BOOLEAN),
                (directory, implicit) -> lookUp(
                        implicit.getFirst(),
                        Map.of("true", nameList(directory.searched()), "false", nameList(directory.searchPath())),
                        null,
                        NAME_ARRAY));
    }

    private void defineTemporarySchemas() {
        define(
                "pg_is_other_temp_schema",
                List.of(OID),
                (directory, oid) -> lookUp(
                        oid.getFirst(),
                        directory.schemas().stream()
                                .filter(directory::isForeign)
                                .collect(Collectors.toMap(schema -> Long.toString(schema.oid()), _ -> "true")),
                        "false",
                        BOOLEAN));
        define(
                "pg_my_temp_schema",
                List.of(),
                (directory, _) -> constant(
                        directory.schemas().stream()
                                .filter(schema -> schema.isTemporary() && !directory.isForeign(schema))
                                .mapToLong(Entry::oid)
                                .findFirst()
                                .orElse(0),
                        OID));
    }

    private static Expression isAmong(Expression oid, Stream<? extends Number> oids) {
        return lookUp(oid, oids.collect(Collectors.toMap(Object::toString, _ -> "true")), null, BOOLEAN);
    }

    private static String nameList(List<String> names) {
        return TextOutput.format(SqlType.of(NAME_ARRAY), SystemTable.valueOf(names, NAME_ARRAY));
    }

    private void defineDefinitions() {
        definePretty("pg_get_expr", List.of(TEXT, OID), (_, arguments) -> arguments.getFirst());
        definePretty(
                "pg_get_viewdef",
                List.of(REGCLASS),
                (directory, view) -> byOid(view.getFirst(), directory.relations(), TEXT, Entry.OfRelation::viewText));
        definePretty(
                "pg_get_constraintdef",
                List.of(OID),
                (directory, key) -> byOid(key.getFirst(), directory.keys(), TEXT, Entry.OfKey::definition));
        define(
                "pg_get_indexdef",
                List.of(OID),
                (directory, index) -> indexDefinition(
                        directory, List.of(index.getFirst(), constant(0, INTEGER), constant(false, BOOLEAN))));
        define("pg_get_indexdef", List.of(OID, INTEGER, BOOLEAN), SystemFunctions::indexDefinition);
    }

    /// Takes an index, the number of a column or 0 for the whole, and whether to leave out a needless schema.
    private static Expression indexDefinition(Directory directory, List<Expression> arguments) {
        Map<String, String> definitions = new HashMap<>();
        for (Entry.OfKey key : directory.primaryKeys()) {
            for (boolean pretty : List.of(true, false)) {
                for (int column = 0; column <= key.columns().size(); column++) {
                    definitions.put(
                            key.index().oid() + " " + column + " " + pretty,
                            column == 0
                                    ? key.indexDefinition(!pretty)
                                    : QuotingFunctions.identifier(
                                            key.columnNames().get(column - 1)));
                }
            }
        }
        List<Expression> joined = Stream.concat(
                        Stream.of(constant(" ", TEXT)),
                        arguments.stream().map(argument -> Lookups.cast(argument, TEXT)))
                .toList();
        return lookUp(new Expression.Call("concat_ws", joined, SqlType.TEXT), definitions, null, TEXT);
    }

    /// Sizes are those of one copy.
    private void defineSizes() {
        define(
                "pg_table_size pg_relation_size pg_total_relation_size",
                List.of(REGCLASS),
                (directory, table) -> byOid(table.getFirst(), directory.relations(), BIGINT, Entry.OfRelation::bytes));
        define(
                "pg_indexes_size",
                List.of(REGCLASS),
                (directory, table) -> byOid(table.getFirst(), directory.relations(), BIGINT, _ -> 0));
        for (TypeKind kind : List.of(TEXT, OID)) {
            define(
                    "pg_database_size",
                    List.of(kind),
                    (directory, database) -> ofDatabase(
                            database.getFirst(),
                            directory.relations().stream()
                                    .mapToLong(Entry.OfRelation::bytes)
                                    .sum(),
                            BIGINT));
        }
    }

    /// `value` if `database` is the name or the OID of the only one, else NULL.
    static Expression ofDatabase(Expression database, Object value, TypeKind kind) {
        return lookUp(
                database,
                Map.of(
                        database.type().kind() == OID ? Long.toString(Oids.DATABASE) : Directory.DATABASE,
                        value.toString()),
                null,
                kind);
    }

    /// These ask about objects of kinds that Mart does not have, so that their arguments do not matter.
    private void defineAbsences() {
        Body noText = (_, _) -> constant(null, TEXT);
        define("obj_description", List.of(OID), noText);
        define("obj_description shobj_description", List.of(OID, NAME), noText);
        define("col_description", List.of(OID, INTEGER), noText);
        define("pg_get_serial_sequence", List.of(TEXT, TEXT), noText);
        definePretty("pg_get_triggerdef pg_get_ruledef", List.of(OID), noText);
        define("pg_get_partkeydef pg_get_statisticsobjdef_columns pg_get_functiondef", List.of(OID), noText);
        define(
                "pg_get_function_result pg_get_function_arguments pg_get_function_identity_arguments",
                List.of(OID),
                noText);
        define("pg_get_function_sqlbody", List.of(OID), noText);
        define("pg_tablespace_location", List.of(OID), (_, _) -> constant("", TEXT));
        define("pg_advisory_unlock_all", List.of(), (_, _) -> constant("", TEXT));
        define("pg_stat_get_numscans", List.of(OID), (_, _) -> constant(0, BIGINT));
        define("pg_function_is_visible pg_statistics_obj_is_visible", List.of(OID), (_, _) -> constant(null, BOOLEAN));

        define("has_function_privilege", List.of(OID, TEXT), (_, _) -> constant(null, BOOLEAN));
        define("pg_relation_is_publishable", List.of(REGCLASS), (_, _) -> constant(false, BOOLEAN));
        define("pg_is_in_recovery", List.of(), (_, _) -> constant(false, BOOLEAN));
    }
}
