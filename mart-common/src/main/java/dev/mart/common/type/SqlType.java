package dev.mart.common.type;

/// A SQL type. `precision` is a DECIMAL's digits, a VARCHAR's characters or a TIMESTAMP's fractional digits, and
/// `scale` a DECIMAL's fractional digits. As in PostgreSQL they only constrain columns and casts: the results of
/// operators are [#UNBOUNDED].
public record SqlType(TypeKind kind, int precision, int scale) {
    public static final int UNBOUNDED = -1;
    public static final int MAX_DECIMAL_PRECISION = 38;

    public static final SqlType BOOLEAN = of(TypeKind.BOOLEAN);
    public static final SqlType SMALLINT = of(TypeKind.SMALLINT);
    public static final SqlType INTEGER = of(TypeKind.INTEGER);
    public static final SqlType BIGINT = of(TypeKind.BIGINT);
    public static final SqlType NUMERIC = of(TypeKind.DECIMAL);
    public static final SqlType REAL = of(TypeKind.REAL);
    public static final SqlType DOUBLE = of(TypeKind.DOUBLE);
    public static final SqlType VARCHAR = of(TypeKind.VARCHAR);
    public static final SqlType TEXT = of(TypeKind.TEXT);
    public static final SqlType DATE = of(TypeKind.DATE);
    public static final SqlType TIMESTAMP = of(TypeKind.TIMESTAMP);
    public static final SqlType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
    public static final SqlType TIME = of(TypeKind.TIME);
    public static final SqlType INTERVAL = of(TypeKind.INTERVAL);

    public static final SqlType OID = of(TypeKind.OID);
    public static final SqlType NAME = of(TypeKind.NAME);

    public static SqlType of(TypeKind kind) {
        return new SqlType(kind, UNBOUNDED, UNBOUNDED);
    }

    public static SqlType decimal(int precision, int scale) {
        return new SqlType(TypeKind.DECIMAL, precision, scale);
    }

    public static SqlType varchar(int length) {
        return new SqlType(TypeKind.VARCHAR, length, UNBOUNDED);
    }

    public Layout layout() {
        return kind.layout();
    }

    @Override
    public String toString() {
        if (precision == UNBOUNDED) {
            return kind.sqlName();
        }
        String modifier = scale == UNBOUNDED ? "(" + precision + ")" : "(" + precision + "," + scale + ")";
        return kind.sqlName().replaceFirst("( with.*)?$", modifier + "$0");
    }
}
