package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.NAME;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.VARCHAR;
import static dev.mart.server.system.SystemTables.INFORMATION_SCHEMA;

import dev.mart.common.catalog.Securable;
import dev.mart.common.catalog.Table;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.server.system.Entry.OfRelation.Kind;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The SQL standard's views. Each shows only what the role owns or has a privilege on.
final class InformationSchema {
    private static final int MAX_TEXT_BYTES = 1 << 30;
    private static final int MAX_BYTES_PER_CHARACTER = 4;

    /// One column of a key, counted from 1.
    private record KeyColumn(Entry.OfKey key, int position) {}

    private InformationSchema() {}

    static List<SystemTable<?>> tables() {
        return List.of(
                schemata(),
                tableList(),
                views(),
                columns(),
                constraints(),
                keyColumns(),
                constrainedColumns(),
                references(),
                characterSets());
    }

    private static SystemTable<?> characterSets() {
        return SystemTable.of(INFORMATION_SCHEMA, "character_sets", _ -> List.of("UTF8"))
                .nulls("character_set_catalog character_set_schema", NAME)
                .column("character_set_name", NAME, name -> name)
                .constant("character_repertoire", NAME, "UCS")
                .column("form_of_use", NAME, name -> name)
                .constant("default_collate_catalog", NAME, Directory.DATABASE)
                .constant("default_collate_schema", NAME, SystemTables.PG_CATALOG)
                .constant("default_collate_name", NAME, "C");
    }

    private static SystemTable<?> schemata() {
        return SystemTable.of(
                        INFORMATION_SCHEMA,
                        "schemata",
                        directory -> directory.schemas().stream()
                                .filter(schema -> SystemTables.SCHEMAS.contains(schema.name())
                                        || directory.rights().hasAny(Securable.schema(schema.name())))
                                .toList())
                .constant("catalog_name", NAME, Directory.DATABASE)
                .column("schema_name", NAME, Entry::name)
                .column("schema_owner", NAME, schema -> schema.owner().name())
                .nulls("default_character_set_catalog default_character_set_schema default_character_set_name", NAME)
                .nulls("sql_path", VARCHAR);
    }

    private static SystemTable<?> tableList() {
        return withTable(
                        SystemTable.of(
                                INFORMATION_SCHEMA,
                                "tables",
                                directory -> relations(directory).toList()),
                        relation -> relation)
                .column(
                        "table_type",
                        VARCHAR,
                        relation -> relation.kind() == Kind.VIEW
                                ? "VIEW"
                                : relation.schema().isTemporary() ? "LOCAL TEMPORARY" : "BASE TABLE")
                .nulls("self_referencing_column_name", NAME)
                .nulls("reference_generation", VARCHAR)
                .nulls("user_defined_type_catalog user_defined_type_schema user_defined_type_name", NAME)
                .column("is_insertable_into", VARCHAR, relation -> yesOrNo(relation.source() instanceof Table))
                .constant("is_typed", VARCHAR, "NO")
                .nulls("commit_action", VARCHAR);
    }

    private static SystemTable<?> views() {
        return withTable(
                        SystemTable.of(
                                INFORMATION_SCHEMA,
                                "views",
                                directory -> relations(directory)
                                        .filter(relation -> relation.kind() == Kind.VIEW)
                                        .toList()),
                        view -> view)
                .column("view_definition", VARCHAR, Entry.OfRelation::viewText)
                .constant("check_option", VARCHAR, "NONE")
                .constant("is_updatable is_insertable_into is_trigger_updatable", VARCHAR, "NO")
                .constant("is_trigger_deletable is_trigger_insertable_into", VARCHAR, "NO");
    }

    private static SystemTable<?> columns() {
        return withTable(
                        SystemTable.of(
                                INFORMATION_SCHEMA,
                                "columns",
                                directory -> relations(directory)
                                        .flatMap(relation -> relation.attributes().stream())
                                        .toList()),
                        Attribute::relation)
                .column("column_name", NAME, Attribute::name)
                .column("ordinal_position", INTEGER, Attribute::number)
                .column("column_default", VARCHAR, Attribute::defaultText)
                .column(
                        "is_nullable",
                        VARCHAR,
                        attribute -> yesOrNo(!attribute.column().notNull()))
                .column(
                        "data_type",
                        VARCHAR,
                        attribute -> attribute.kind().isArray()
                                ? "ARRAY"
                                : attribute.kind().sqlName())
                .column(
                        "character_maximum_length",
                        INTEGER,
                        attribute -> attribute.kind() == VARCHAR
                                ? bounded(attribute.type().precision())
                                : null)
                .column("character_octet_length", INTEGER, attribute -> octets(attribute.type()))
                .column("numeric_precision", INTEGER, attribute -> precision(attribute.type()))
                .column(
                        "numeric_precision_radix",
                        INTEGER,
                        attribute -> attribute.kind() == DECIMAL
                                ? Integer.valueOf(10)
                                : precision(attribute.type()) == null ? null : Integer.valueOf(2))
                .column(
                        "numeric_scale",
                        INTEGER,
                        attribute -> attribute.kind().isInteger()
                                ? Integer.valueOf(0)
                                : bounded(attribute.type().scale()))
                .column("datetime_precision", INTEGER, attribute -> fractionalDigits(attribute.type()))
                .nulls("interval_type", VARCHAR)
                .nulls("interval_precision", INTEGER)
                .nulls("character_set_catalog character_set_schema character_set_name", NAME)
                .nulls("collation_catalog collation_schema collation_name", NAME)
                .nulls("domain_catalog domain_schema domain_name", NAME)
                .constant("udt_catalog", NAME, Directory.DATABASE)
                .constant("udt_schema", NAME, SystemTables.PG_CATALOG)
                .column(
                        "udt_name",
                        NAME,
                        attribute -> PgType.of(attribute.kind()).name())
                .nulls("scope_catalog scope_schema scope_name", NAME)
                .nulls("maximum_cardinality", INTEGER)
                .column("dtd_identifier", NAME, attribute -> Integer.toString(attribute.number()))
                .constant("is_self_referencing is_identity", VARCHAR, "NO")
                .nulls("identity_generation identity_start identity_increment", VARCHAR)
                .nulls("identity_maximum identity_minimum", VARCHAR)
                .constant("identity_cycle", VARCHAR, "NO")
                .constant("is_generated", VARCHAR, "NEVER")
                .nulls("generation_expression", VARCHAR)
                .column(
                        "is_updatable",
                        VARCHAR,
                        attribute -> yesOrNo(attribute.relation().source() instanceof Table));
    }

    private static SystemTable<?> constraints() {
        SystemTable<Entry.OfKey> table = SystemTable.of(
                INFORMATION_SCHEMA,
                "table_constraints",
                directory -> keys(directory).toList());
        return withTable(withKey(table, "constraint", key -> key), Entry.OfKey::table)
                .column("constraint_type", VARCHAR, key -> key.referenced() == null ? "PRIMARY KEY" : "FOREIGN KEY")
                .constant("is_deferrable initially_deferred", VARCHAR, "NO")
                .column("enforced", VARCHAR, key -> yesOrNo(key.referenced() == null))
                .nulls("nulls_distinct", VARCHAR);
    }

    private static SystemTable<?> keyColumns() {
        SystemTable<KeyColumn> table =
                SystemTable.of(INFORMATION_SCHEMA, "key_column_usage", InformationSchema::columnsOfKeys);
        return withTable(
                        withKey(table, "constraint", KeyColumn::key),
                        column -> column.key().table())
                .column(
                        "column_name",
                        NAME,
                        column -> column.key().columnNames().get(column.position() - 1))
                .column("ordinal_position", INTEGER, KeyColumn::position)
                .column(
                        "position_in_unique_constraint",
                        INTEGER,
                        column -> column.key().referenced() == null ? null : column.position());
    }

    /// For a foreign key, these are the columns that it refers to.
    private static SystemTable<?> constrainedColumns() {
        SystemTable<KeyColumn> table = withTable(
                        SystemTable.of(INFORMATION_SCHEMA, "constraint_column_usage", InformationSchema::columnsOfKeys),
                        column -> primary(column.key()).table())
                .column(
                        "column_name",
                        NAME,
                        column -> primary(column.key()).columnNames().get(column.position() - 1));
        return withKey(table, "constraint", KeyColumn::key);
    }

    private static SystemTable<?> references() {
        SystemTable<Entry.OfKey> table = SystemTable.of(
                INFORMATION_SCHEMA,
                "referential_constraints",
                directory ->
                        keys(directory).filter(key -> key.referenced() != null).toList());
        return withKey(withKey(table, "constraint", key -> key), "unique_constraint", InformationSchema::primary)
                .constant("match_option", VARCHAR, "NONE")
                .constant("update_rule delete_rule", VARCHAR, "NO ACTION");
    }

    private static <R> SystemTable<R> withTable(SystemTable<R> table, Function<R, Entry.OfRelation> relation) {
        return table.constant("table_catalog", NAME, Directory.DATABASE)
                .column(
                        "table_schema",
                        NAME,
                        row -> relation.apply(row).schema().name())
                .column("table_name", NAME, row -> relation.apply(row).name());
    }

    private static <R> SystemTable<R> withKey(SystemTable<R> table, String prefix, Function<R, Entry.OfKey> key) {
        return table.constant(prefix + "_catalog", NAME, Directory.DATABASE)
                .column(
                        prefix + "_schema",
                        NAME,
                        row -> key.apply(row).table().schema().name())
                .column(prefix + "_name", NAME, row -> key.apply(row).name());
    }

    private static Stream<Entry.OfRelation> relations(Directory directory) {
        return directory.relations().stream().filter(directory::concerns);
    }

    private static Stream<Entry.OfKey> keys(Directory directory) {
        return directory.keys().stream().filter(key -> directory.concerns(key.table()));
    }

    private static List<KeyColumn> columnsOfKeys(Directory directory) {
        return keys(directory)
                .flatMap(key -> IntStream.rangeClosed(1, key.columns().size())
                        .mapToObj(position -> new KeyColumn(key, position)))
                .toList();
    }

    private static Entry.OfKey primary(Entry.OfKey key) {
        return Objects.requireNonNullElse(key.referenced(), key);
    }

    private static String yesOrNo(boolean truth) {
        return truth ? "YES" : "NO";
    }

    private static @Nullable Integer bounded(int limit) {
        return limit == SqlType.UNBOUNDED ? null : limit;
    }

    private static @Nullable Integer octets(SqlType type) {
        if (type.kind() != VARCHAR && type.kind() != TEXT) {
            return null;
        }
        return type.precision() == SqlType.UNBOUNDED ? MAX_TEXT_BYTES : type.precision() * MAX_BYTES_PER_CHARACTER;
    }

    /// In bits, but for NUMERIC.
    private static @Nullable Integer precision(SqlType type) {
        return switch (type.kind()) {
            case SMALLINT, INTEGER, BIGINT -> PgType.of(type.kind()).size() * Byte.SIZE;
            case REAL -> Float.PRECISION;
            case DOUBLE -> Double.PRECISION;
            case DECIMAL -> bounded(type.precision());
            default -> null;
        };
    }

    private static @Nullable Integer fractionalDigits(SqlType type) {
        return switch (type.kind()) {
            case DATE -> 0;
            case TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> type.precision() == SqlType.UNBOUNDED ? 6 : type.precision();
            default -> null;
        };
    }
}
