package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// How the protocol names a type. `size` is -1 for one whose values vary in length.
record PgType(int oid, int size) {
    private static final int UNSPECIFIED = 0;
    private static final int NAME = 19;
    private static final int UNKNOWN = 705;
    private static final int BPCHAR = 1042;

    /// PostgreSQL adds the size of a length word to some modifiers.
    private static final int MODIFIER_OFFSET = 4;

    static PgType of(TypeKind kind) {
        return switch (kind) {
            case BOOLEAN -> new PgType(16, 1);
            case BIGINT -> new PgType(20, 8);
            case SMALLINT -> new PgType(21, 2);
            case INTEGER -> new PgType(23, 4);
            case TEXT -> new PgType(25, -1);
            case REAL -> new PgType(700, 4);
            case DOUBLE -> new PgType(701, 8);
            case VARCHAR -> new PgType(1043, -1);
            case DATE -> new PgType(1082, 4);
            case TIME -> new PgType(1083, 8);
            case TIMESTAMP -> new PgType(1114, 8);
            case TIMESTAMPTZ -> new PgType(1184, 8);
            case INTERVAL -> new PgType(1186, 16);
            case DECIMAL -> new PgType(1700, -1);
        };
    }

    /// The type that a client declares a parameter to have, or null if it leaves that open.
    static @Nullable SqlType declared(int oid) {
        return switch (oid) {
            case UNSPECIFIED, UNKNOWN -> null;
            case NAME, BPCHAR -> SqlType.TEXT;
            default ->
                Arrays.stream(TypeKind.values())
                        .filter(kind -> of(kind).oid() == oid)
                        .map(SqlType::of)
                        .findFirst()
                        .orElseThrow(() -> SqlError.unsupported(
                                "a parameter of the type with OID " + Integer.toUnsignedString(oid)));
        };
    }

    /// The type's length, or its precision and scale, as RowDescription gives them.
    static int modifier(SqlType type) {
        if (type.precision() == SqlType.UNBOUNDED) {
            return -1;
        }
        return switch (type.kind()) {
            case DECIMAL -> (type.precision() << 16 | (type.scale() & 0x7FF)) + MODIFIER_OFFSET;
            case VARCHAR -> type.precision() + MODIFIER_OFFSET;
            default -> type.precision();
        };
    }
}
