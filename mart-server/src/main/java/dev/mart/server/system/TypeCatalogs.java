package dev.mart.server.system;

import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.CHAR;
import static dev.mart.common.type.TypeKind.DECIMAL;
import static dev.mart.common.type.TypeKind.DOUBLE;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.INTERVAL;
import static dev.mart.common.type.TypeKind.NAME;
import static dev.mart.common.type.TypeKind.OID;
import static dev.mart.common.type.TypeKind.REGPROC;
import static dev.mart.common.type.TypeKind.SMALLINT;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;
import static dev.mart.common.type.TypeKind.TIMESTAMPTZ;
import static dev.mart.server.system.SystemTables.PG_CATALOG;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.mart.common.type.PgType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.Reference;
import java.util.EnumSet;
import java.util.List;

/// The tables of `pg_catalog` that describe types and collations.
final class TypeCatalogs {
    static final ImmutableMap<Long, String> COLLATIONS =
            ImmutableMap.of(Oids.DEFAULT_COLLATION, "default", 950L, "C", 951L, "POSIX");
    /// How the names of a type's functions end. Clients tell arrays by them.
    static final ImmutableList<String> CONVERSIONS = ImmutableList.of("in", "out", "recv", "send");

    private TypeCatalogs() {}

    static List<SystemTable<?>> tables() {
        return List.of(types(), collations());
    }

    private static SystemTable<?> types() {
        return SystemTable.of(PG_CATALOG, "pg_type", _ -> List.of(TypeKind.values()))
                .column("oid", OID, kind -> PgType.of(kind).oid())
                .column("typname", NAME, kind -> PgType.of(kind).name())
                .constant("typnamespace", OID, Oids.PG_CATALOG)
                .constant("typowner", OID, Oids.ADMIN)
                .column("typlen", SMALLINT, kind -> PgType.of(kind).size())
                .column("typbyval", BOOLEAN, TypeCatalogs::isByValue)
                .column("typtype", CHAR, kind -> kind == TypeKind.NUMBERED_ELEMENT ? "p" : "b")
                .column("typcategory", CHAR, TypeCatalogs::category)
                .column(
                        "typispreferred",
                        BOOLEAN,
                        EnumSet.of(BOOLEAN, DOUBLE, TEXT, TIMESTAMPTZ, INTERVAL, OID)::contains)
                .constant("typisdefined", BOOLEAN, true)
                .constant("typdelim", CHAR, ",")
                .constant("typrelid", OID, 0)
                .constant("typsubscript", REGPROC, Reference.unnamed(0))
                .column(
                        "typelem",
                        OID,
                        kind -> kind.isArray() ? PgType.of(kind.element()).oid() : 0)
                .column(
                        "typarray",
                        OID,
                        kind -> kind.array()
                                .map(array -> PgType.of(array).oid())
                                .orElse(0))
                .column("typinput", REGPROC, kind -> conversion(kind, "in"))
                .column("typoutput", REGPROC, kind -> conversion(kind, "out"))
                .column("typreceive", REGPROC, kind -> conversion(kind, "recv"))
                .column("typsend", REGPROC, kind -> conversion(kind, "send"))
                .constant("typmodin typmodout typanalyze", REGPROC, Reference.unnamed(0))
                .column("typalign", CHAR, TypeCatalogs::alignment)
                .column("typstorage", CHAR, TypeCatalogs::storage)
                .constant("typnotnull", BOOLEAN, false)
                .constant("typbasetype", OID, 0)
                .constant("typtypmod", INTEGER, -1)
                .constant("typndims", INTEGER, 0)
                .column("typcollation", OID, TypeCatalogs::collation)
                .nulls("typdefaultbin typdefault", TEXT)
                .nulls("typacl", TEXT_ARRAY);
    }

    private static SystemTable<?> collations() {
        return SystemTable.of(PG_CATALOG, "pg_collation", _ -> COLLATIONS.keySet())
                .column("oid", OID, oid -> oid)
                .column("collname", NAME, COLLATIONS::get)
                .constant("collnamespace", OID, Oids.PG_CATALOG)
                .constant("collowner", OID, Oids.ADMIN)
                .column("collprovider", CHAR, oid -> oid == Oids.DEFAULT_COLLATION ? "d" : "c")
                .constant("collisdeterministic", BOOLEAN, true)
                .constant("collencoding", INTEGER, -1)
                .column(
                        "collcollate collctype",
                        TEXT,
                        oid -> oid == Oids.DEFAULT_COLLATION ? null : COLLATIONS.get(oid))
                .nulls("colliculocale collversion", TEXT);
    }

    static Reference conversion(TypeKind kind, String ending) {
        String type =
                kind.isArray() && !kind.isVector() ? "array" : PgType.of(kind).name();
        String name = type + (type.matches("array|numeric|date|time.*|interval|record") ? "_" : "") + ending;
        return new Reference(Oids.of("function", name), name);
    }

    static boolean isByValue(TypeKind kind) {
        return PgType.of(kind).size() > 0 && PgType.of(kind).size() <= Long.BYTES;
    }

    static String alignment(TypeKind kind) {
        return switch (PgType.of(kind).size()) {
            case 1, 64 -> "c";
            case 2 -> "s";
            case 8, 16 -> "d";
            default -> kind.isArray() && alignment(kind.element()).equals("d") ? "d" : "i";
        };
    }

    static String storage(TypeKind kind) {
        return kind == DECIMAL ? "m" : PgType.of(kind).size() > 0 || kind.isVector() ? "p" : "x";
    }

    static long collation(TypeKind kind) {
        TypeKind scalar = kind.isArray() ? kind.element() : kind;
        return scalar.isString() && scalar != CHAR ? Oids.DEFAULT_COLLATION : 0;
    }

    private static String category(TypeKind kind) {
        return switch (kind) {
            case BOOLEAN -> "B";
            case VARCHAR, TEXT, NAME -> "S";
            case CHAR -> "Z";
            case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> "D";
            case INTERVAL -> "T";
            case NUMBERED_ELEMENT -> "P";
            default -> kind.isArray() ? "A" : "N";
        };
    }
}
