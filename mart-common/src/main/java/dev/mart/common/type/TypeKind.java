package dev.mart.common.type;

/// A SQL type without its length, precision or scale. The constants' names are stored in the catalog.
public enum TypeKind {
    /// 0 or 1.
    BOOLEAN("boolean", Layout.LONG),
    SMALLINT("smallint", Layout.LONG),
    INTEGER("integer", Layout.LONG),
    BIGINT("bigint", Layout.LONG),
    DECIMAL("numeric", Layout.DECIMAL),
    /// A double that a `float` holds exactly.
    REAL("real", Layout.DOUBLE),
    DOUBLE("double precision", Layout.DOUBLE),
    VARCHAR("character varying", Layout.TEXT),
    TEXT("text", Layout.TEXT),
    /// Days since 2000-01-01, which is PostgreSQL's epoch.
    DATE("date", Layout.LONG),
    /// Microseconds since 2000-01-01 00:00:00.
    TIMESTAMP("timestamp without time zone", Layout.LONG),
    /// Microseconds since 2000-01-01 00:00:00 UTC.
    TIMESTAMPTZ("timestamp with time zone", Layout.LONG),
    /// Microseconds since midnight.
    TIME("time without time zone", Layout.LONG),
    INTERVAL("interval", Layout.INTERVAL);

    private final String sqlName;
    private final Layout layout;

    TypeKind(String sqlName, Layout layout) {
        this.sqlName = sqlName;
        this.layout = layout;
    }

    /// The name that PostgreSQL's messages use.
    public String sqlName() {
        return sqlName;
    }

    public Layout layout() {
        return layout;
    }

    public boolean isInteger() {
        return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    /// Whether values of the two kinds compare and hash as they are held, with no cast.
    public boolean isComparableWith(TypeKind other) {
        return this == other || (isInteger() && other.isInteger()) || (layout == other.layout && layout != Layout.LONG);
    }
}
