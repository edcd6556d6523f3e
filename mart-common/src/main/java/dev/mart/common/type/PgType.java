package dev.mart.common.type;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Optional;
/// How PostgreSQL's protocol and catalog know a type. `size` is -1 for one whose values vary in length.

public record PgType(int oid, String name, int size) {
    /// PostgreSQL adds the size of a length word to some modifiers.
    private static final int MODIFIER_OFFSET = 4;
    private static final int SCALE_MASK = 0x7FF;

    private static final ImmutableMap<Long, TypeKind> BY_OID =
            Maps.uniqueIndex(List.of(TypeKind.values()), kind -> (long) of(kind).oid());
    private static final ImmutableMap<String, TypeKind> BY_NAME =
            Maps.uniqueIndex(List.of(TypeKind.values()), kind -> of(kind).name());

    public static PgType of(TypeKind kind) {
        return switch (kind) {
            case BOOLEAN -> new PgType(16, "bool", 1);
            case SMALLINT -> new PgType(21, "int2", 2);
            case INTEGER -> new PgType(23, "int4", 4);
            case BIGINT -> new PgType(20, "int8", 8);
            case DECIMAL -> new PgType(1700, "numeric", -1);
            case REAL -> new PgType(700, "float4", 4);
            case DOUBLE -> new PgType(701, "float8", 8);
            case VARCHAR -> new PgType(1043, "varchar", -1);
            case TEXT -> new PgType(25, "text", -1);
            case DATE -> new PgType(1082, "date", 4);
            case TIMESTAMP -> new PgType(1114, "timestamp", 8);
            case TIMESTAMPTZ -> new PgType(1184, "timestamptz", 8);
            case TIME -> new PgType(1083, "time", 8);
            case INTERVAL -> new PgType(1186, "interval", 16);
            case OID -> new PgType(26, "oid", 4);
            case NAME -> new PgType(19, "name", 64);
            case CHAR -> new PgType(18, "char", 1);
            case REGCLASS -> new PgType(2205, "regclass", 4);
            case REGTYPE -> new PgType(2206, "regtype", 4);
            case REGNAMESPACE -> new PgType(4089, "regnamespace", 4);
            case REGROLE -> new PgType(4096, "regrole", 4);
            case REGPROC -> new PgType(24, "regproc", 4);
            case NUMBERED_ELEMENT -> new PgType(2249, "record", -1);
            case INT2VECTOR -> new PgType(22, "int2vector", -1);
            case OIDVECTOR -> new PgType(30, "oidvector", -1);
            case BOOLEAN_ARRAY -> array(1000, kind);
            case SMALLINT_ARRAY -> array(1005, kind);
            case INTEGER_ARRAY -> array(1007, kind);
            case BIGINT_ARRAY -> array(1016, kind);
            case DECIMAL_ARRAY -> array(1231, kind);
            case REAL_ARRAY -> array(1021, kind);
            case DOUBLE_ARRAY -> array(1022, kind);
            case VARCHAR_ARRAY -> array(1015, kind);
            case TEXT_ARRAY -> array(1009, kind);
            case DATE_ARRAY -> array(1182, kind);
            case TIMESTAMP_ARRAY -> array(1115, kind);
            case TIMESTAMPTZ_ARRAY -> array(1185, kind);
            case TIME_ARRAY -> array(1183, kind);
            case INTERVAL_ARRAY -> array(1187, kind);
            case OID_ARRAY -> array(1028, kind);
            case NAME_ARRAY -> array(1003, kind);
            case CHAR_ARRAY -> array(1002, kind);
        };
    }

    private static PgType array(int oid, TypeKind kind) {
        return new PgType(oid, "_" + of(kind.element()).name(), -1);
    }

    public static Optional<TypeKind> withOid(long oid) {
        return Optional.ofNullable(BY_OID.get(oid));
    }

    /// Takes the catalog's name, such as `int4`.
    public static Optional<TypeKind> named(String name) {
        return Optional.ofNullable(BY_NAME.get(name));
    }

    /// The type's length, or its precision and scale, in one number.
    public static int modifier(SqlType type) {
        if (type.precision() == SqlType.UNBOUNDED) {
            return -1;
        }
        return switch (type.kind()) {
            case DECIMAL -> (type.precision() << Short.SIZE | (type.scale() & SCALE_MASK)) + MODIFIER_OFFSET;
            case VARCHAR -> type.precision() + MODIFIER_OFFSET;
            // The upper half lists an interval's fields, which here are all of them.
            case INTERVAL -> Short.MAX_VALUE << Short.SIZE | type.precision();
            default -> type.precision();
        };
    }

    /// The inverse of [#modifier].
    public static SqlType modified(TypeKind kind, int modifier) {
        int plain = modifier - MODIFIER_OFFSET;
        return switch (kind) {
            case DECIMAL -> plain < 0 ? SqlType.NUMERIC : SqlType.decimal(plain >> Short.SIZE, plain & SCALE_MASK);
            case VARCHAR -> plain <= 0 ? SqlType.VARCHAR : SqlType.varchar(plain);
            case TIMESTAMP, TIMESTAMPTZ, TIME, INTERVAL ->
                new SqlType(kind, modifier < 0 ? SqlType.UNBOUNDED : (short) modifier, SqlType.UNBOUNDED);
            default -> SqlType.of(kind);
        };
    }
}
