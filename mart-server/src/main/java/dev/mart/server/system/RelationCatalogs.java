package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BIGINT;
import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.CHAR;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.NAME;
import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.REAL;
import static dev.mart.common.type.TypeKind.SMALLINT;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.server.system.SystemTables.PG_CATALOG;

import com.google.common.primitives.Ints;
import dev.mart.common.catalog.Privilege;
import dev.mart.common.catalog.Table;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.type.PgType;
import dev.mart.server.system.Entry.OfRelation.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The tables of `pg_catalog` that describe schemas, relations and columns.
final class RelationCatalogs {
    private static final int PAGE_BYTES = 8192;

    private RelationCatalogs() {}

    static List<SystemTable<?>> tables() {
        return List.of(namespaces(), classes(), attributes(), defaults(), tableList(), viewList(), statistics());
    }

    private static SystemTable<?> namespaces() {
        return SystemTable.of(PG_CATALOG, "pg_namespace", Directory::schemas)
                .column("oid", OID, Entry::oid)
                .column("nspname", NAME, Entry::name)
                .column("nspowner", OID, schema -> schema.owner().oid())
                .column("nspacl", TEXT_ARRAY, schema -> AclText.of(schema.acl(), Privilege.ON_SCHEMAS));
    }

    private static SystemTable<?> classes() {
        return SystemTable.of(PG_CATALOG, "pg_class", (Directory directory) -> directory.relations())
                .column("oid", OID, Entry::oid)
                .column("relname", NAME, Entry::name)
                .column("relnamespace", OID, relation -> relation.schema().oid())
                .constant("reltype reloftype", OID, 0)
                .column("relowner", OID, relation -> relation.owner().oid())
                .column("relam", OID, relation -> switch (relation.kind()) {
                    case TABLE -> Oids.HEAP;
                    case INDEX -> Oids.BTREE;
                    case VIEW -> 0L;
                })
                .constant("relfilenode reltablespace", OID, 0)
                .column("relpages", INTEGER, relation -> Ints.saturatedCast(Math.ceilDiv(relation.bytes(), PAGE_BYTES)))
                .column("reltuples", REAL, relation -> relation.source() instanceof Table ? relation.rows() : -1)
                .constant("relallvisible", INTEGER, 0)
                .constant("reltoastrelid", OID, 0)
                .column("relhasindex", BOOLEAN, Entry.OfRelation::hasIndex)
                .constant("relisshared", BOOLEAN, false)
                .column("relpersistence", CHAR, relation -> relation.schema().isTemporary() ? "t" : "p")
                .column("relkind", CHAR, relation -> relation.kind().code)
                .column("relnatts", SMALLINT, relation -> relation.columns().size())
                .constant("relchecks", SMALLINT, 0)
                .column("relhasrules", BOOLEAN, relation -> relation.kind() == Kind.VIEW)
                // PostgreSQL's foreign keys are triggers, so psql looks for them only where this is true.
                .column("relhastriggers", BOOLEAN, relation -> relation.source() instanceof Table)
                .constant("relhassubclass relrowsecurity relforcerowsecurity", BOOLEAN, false)
                .constant("relispopulated", BOOLEAN, true)
                .column("relreplident", CHAR, relation -> relation.source() instanceof Table ? "d" : "n")
                .constant("relispartition", BOOLEAN, false)
                .constant("relrewrite relfrozenxid relminmxid", OID, 0)
                .column("relacl", TEXT_ARRAY, relation -> AclText.of(relation.acl(), Privilege.ON_RELATIONS))
                .column(
                        "reloptions",
                        TEXT_ARRAY,
                        relation -> relation.source() instanceof Table table ? layout(table.definition()) : null)
                .nulls("relpartbound", TEXT);
    }

    /// Null for a table that is spread as PostgreSQL's syntax alone would have it.
    private static @Nullable List<String> layout(TableDefinition table) {
        List<String> options = new ArrayList<>();
        if (table.dimension()) {
            options.add("dimension=true");
        } else if (!table.fragmentBy().equals(table.primaryKey())) {
            options.add("fragment_by=" + String.join(" ", MartSchema.names(table, table.fragmentBy())));
        }
        if (!table.sortBy().isEmpty()) {
            options.add("sort_by=" + String.join(" ", MartSchema.sortColumns(table)));
        }
        return options.isEmpty() ? null : options;
    }

    private static SystemTable<?> attributes() {
        return SystemTable.of(PG_CATALOG, "pg_attribute", Directory::attributes)
                .column("attrelid", OID, attribute -> attribute.relation().oid())
                .column("attname", NAME, Attribute::name)
                .column(
                        "atttypid",
                        OID,
                        attribute -> PgType.of(attribute.kind()).oid())
                .constant("attstattarget", INTEGER, -1)
                .column(
                        "attlen",
                        SMALLINT,
                        attribute -> PgType.of(attribute.kind()).size())
                .column("attnum", SMALLINT, Attribute::number)
                .column("attndims", INTEGER, attribute -> attribute.kind().isArray() ? 1 : 0)
                .constant("attcacheoff", INTEGER, -1)
                .column("atttypmod", INTEGER, attribute -> PgType.modifier(attribute.type()))
                .column("attbyval", BOOLEAN, attribute -> TypeCatalogs.isByValue(attribute.kind()))
                .column("attalign", CHAR, attribute -> TypeCatalogs.alignment(attribute.kind()))
                .column("attstorage", CHAR, attribute -> TypeCatalogs.storage(attribute.kind()))
                .constant("attcompression", CHAR, "")
                .column("attnotnull", BOOLEAN, attribute -> attribute.column().notNull())
                .column("atthasdef", BOOLEAN, Attribute::hasDefault)
                .constant("atthasmissing", BOOLEAN, false)
                .constant("attidentity attgenerated", CHAR, "")
                .constant("attisdropped", BOOLEAN, false)
                .constant("attislocal", BOOLEAN, true)
                .constant("attinhcount", INTEGER, 0)
                .column("attcollation", OID, attribute -> TypeCatalogs.collation(attribute.kind()))
                .nulls("attacl attoptions attfdwoptions attmissingval", TEXT_ARRAY);
    }

    /// `adbin` holds the SQL itself, which `pg_get_expr` gives back.
    private static SystemTable<?> defaults() {
        return SystemTable.of(
                        PG_CATALOG,
                        "pg_attrdef",
                        directory -> directory.attributes().stream()
                                .filter(Attribute::hasDefault)
                                .toList())
                .column(
                        "oid",
                        OID,
                        attribute -> Oids.of("default", attribute.relation().oid() + " " + attribute.name()))
                .column("adrelid", OID, attribute -> attribute.relation().oid())
                .column("adnum", SMALLINT, Attribute::number)
                .column("adbin", TEXT, Attribute::defaultText);
    }

    private static SystemTable<?> tableList() {
        return SystemTable.of(PG_CATALOG, "pg_tables", directory -> directory.relations(Kind.TABLE))
                .column("schemaname", NAME, table -> table.schema().name())
                .column("tablename", NAME, Entry::name)
                .column("tableowner", NAME, table -> table.owner().name())
                .nulls("tablespace", NAME)
                .column("hasindexes", BOOLEAN, Entry.OfRelation::hasIndex)
                .constant("hasrules hastriggers rowsecurity", BOOLEAN, false);
    }

    private static SystemTable<?> viewList() {
        return SystemTable.of(PG_CATALOG, "pg_views", directory -> directory.relations(Kind.VIEW))
                .column("schemaname", NAME, view -> view.schema().name())
                .column("viewname", NAME, Entry::name)
                .column("viewowner", NAME, view -> view.owner().name())
                .column("definition", TEXT, Entry.OfRelation::viewText);
    }

    private static SystemTable<?> statistics() {
        return SystemTable.of(
                        PG_CATALOG,
                        "pg_stat_user_tables",
                        directory -> directory.relations().stream()
                                .filter(relation -> relation.source() instanceof Table)
                                .toList())
                .column("relid", OID, Entry::oid)
                .column("schemaname", NAME, table -> table.schema().name())
                .column("relname", NAME, Entry::name)
                .nulls("seq_scan seq_tup_read idx_scan idx_tup_fetch", BIGINT)
                .nulls("n_tup_ins n_tup_upd n_tup_del n_tup_hot_upd", BIGINT)
                .column("n_live_tup", BIGINT, Entry.OfRelation::rows)
                .nulls("n_dead_tup n_mod_since_analyze n_ins_since_vacuum", BIGINT)
                .nulls("last_vacuum last_autovacuum last_analyze last_autoanalyze", TIMESTAMPTZ)
                .nulls("vacuum_count autovacuum_count analyze_count autoanalyze_count", BIGINT);
    }
}
