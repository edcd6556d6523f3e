package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.CHAR;
import static dev.mart.common.type.TypeKind.INT2VECTOR;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.NAME;
import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.OIDVECTOR;
import static dev.mart.common.type.TypeKind.OID_ARRAY;
import static dev.mart.common.type.TypeKind.REGPROC;
import static dev.mart.common.type.TypeKind.SMALLINT;
import static dev.mart.common.type.TypeKind.SMALLINT_ARRAY;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.server.system.SystemTables.PG_CATALOG;

import com.google.common.collect.Lists;
import java.util.Collections;
import java.util.List;

/// The tables of `pg_catalog` that describe keys. Clients look for a primary key's index, so each is shown with one.
final class KeyCatalogs {
    private record AccessMethod(long oid, String name, String type) {}

    private KeyCatalogs() {}

    static List<SystemTable<?>> tables() {
        return List.of(constraints(), indexes(), indexList(), accessMethods());
    }

    private static SystemTable<?> constraints() {
        return SystemTable.of(PG_CATALOG, "pg_constraint", Directory::keys)
                .column("oid", OID, Entry::oid)
                .column("conname", NAME, Entry::name)
                .column("connamespace", OID, key -> key.table().schema().oid())
                .column("contype", CHAR, key -> key.referenced() == null ? "p" : "f")
                .constant("condeferrable condeferred", BOOLEAN, false)
                .column("convalidated", BOOLEAN, key -> key.referenced() == null)
                .column("conrelid", OID, key -> key.table().oid())
                .constant("contypid", OID, 0)
                .column("conindid", OID, key -> key.index().oid())
                .constant("conparentid", OID, 0)
                .column(
                        "confrelid",
                        OID,
                        key -> key.referenced() == null
                                ? 0
                                : key.referenced().table().oid())
                .column("confupdtype confdeltype", CHAR, key -> key.referenced() == null ? " " : "a")
                .column("confmatchtype", CHAR, key -> key.referenced() == null ? " " : "s")
                .constant("conislocal", BOOLEAN, true)
                .constant("coninhcount", INTEGER, 0)
                .constant("connoinherit", BOOLEAN, true)
                .column("conkey", SMALLINT_ARRAY, Entry.OfKey::columns)
                .column(
                        "confkey",
                        SMALLINT_ARRAY,
                        key -> key.referenced() == null
                                ? null
                                : key.referenced().columns())
                .nulls("conpfeqop conppeqop conffeqop", OID_ARRAY)
                .nulls("confdelsetcols", SMALLINT_ARRAY)
                .nulls("conexclop", OID_ARRAY)
                .nulls("conbin", TEXT);
    }

    private static SystemTable<?> indexes() {
        return SystemTable.of(PG_CATALOG, "pg_index", Directory::primaryKeys)
                .column("indexrelid", OID, key -> key.index().oid())
                .column("indrelid", OID, key -> key.table().oid())
                .column("indnatts indnkeyatts", SMALLINT, key -> key.columns().size())
                .constant("indisunique", BOOLEAN, true)
                .constant("indnullsnotdistinct", BOOLEAN, false)
                .constant("indisprimary", BOOLEAN, true)
                .constant("indisexclusion", BOOLEAN, false)
                .constant("indimmediate", BOOLEAN, true)
                .constant("indisclustered", BOOLEAN, false)
                .constant("indisvalid", BOOLEAN, true)
                .constant("indcheckxmin", BOOLEAN, false)
                .constant("indisready indislive", BOOLEAN, true)
                .constant("indisreplident", BOOLEAN, false)
                .column("indkey", INT2VECTOR, Entry.OfKey::columns)
                .column(
                        "indcollation",
                        OIDVECTOR,
                        key -> Lists.transform(
                                key.index().columns(),
                                column -> TypeCatalogs.collation(column.type().kind())))
                .column(
                        "indclass",
                        OIDVECTOR,
                        key -> Collections.nCopies(key.columns().size(), 0))
                .column(
                        "indoption",
                        INT2VECTOR,
                        key -> Collections.nCopies(key.columns().size(), 0))
                .nulls("indexprs indpred", TEXT);
    }

    private static SystemTable<?> indexList() {
        return SystemTable.of(PG_CATALOG, "pg_indexes", Directory::primaryKeys)
                .column("schemaname", NAME, key -> key.table().schema().name())
                .column("tablename", NAME, key -> key.table().name())
                .column("indexname", NAME, Entry::name)
                .nulls("tablespace", NAME)
                .column("indexdef", TEXT, key -> key.indexDefinition(true));
    }

    private static SystemTable<?> accessMethods() {
        return SystemTable.of(
                        PG_CATALOG,
                        "pg_am",
                        _ -> List.of(
                                new AccessMethod(Oids.HEAP, "heap", "t"), new AccessMethod(Oids.BTREE, "btree", "i")))
                .column("oid", OID, AccessMethod::oid)
                .column("amname", NAME, AccessMethod::name)
                .nulls("amhandler", REGPROC)
                .column("amtype", CHAR, AccessMethod::type);
    }
}
