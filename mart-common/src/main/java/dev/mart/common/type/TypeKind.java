package dev.mart.common.type;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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
    INTERVAL("interval", Layout.INTERVAL),

    // No table has a column of the kinds from here on. They serve the system tables and array parameters.

    /// An unsigned 32-bit number.
    OID("oid", Layout.LONG),
    /// Text of up to 63 bytes.
    NAME("name", Layout.TEXT),
    /// One ASCII character, or none.
    CHAR("\"char\"", Layout.TEXT),
    /// This and the next four hold an OID with its object's name, so that showing one needs no catalog.
    REGCLASS("regclass", Layout.TEXT),
    REGTYPE("regtype", Layout.TEXT),
    REGNAMESPACE("regnamespace", Layout.TEXT),
    REGROLE("regrole", Layout.TEXT),
    REGPROC("regproc", Layout.TEXT),
    /// What `_pg_expandarray` gives: an element `x` and its number `n`, held as an array of the two.
    NUMBERED_ELEMENT("record", Layout.TEXT),

    BOOLEAN_ARRAY(BOOLEAN),
    SMALLINT_ARRAY(SMALLINT),
    INTEGER_ARRAY(INTEGER),
    BIGINT_ARRAY(BIGINT),
    DECIMAL_ARRAY(DECIMAL),
    REAL_ARRAY(REAL),
    DOUBLE_ARRAY(DOUBLE),
    VARCHAR_ARRAY(VARCHAR),
    TEXT_ARRAY(TEXT),
    DATE_ARRAY(DATE),
    TIMESTAMP_ARRAY(TIMESTAMP),
    TIMESTAMPTZ_ARRAY(TIMESTAMPTZ),
    TIME_ARRAY(TIME),
    INTERVAL_ARRAY(INTERVAL),
    OID_ARRAY(OID),
    NAME_ARRAY(NAME),
    CHAR_ARRAY(CHAR),
    /// This and the next are arrays that count from 0, and are written with spaces for commas and no braces.
    INT2VECTOR("int2vector", Layout.TEXT, SMALLINT),
    OIDVECTOR("oidvector", Layout.TEXT, OID);

    private static final EnumSet<TypeKind> STORABLE = EnumSet.range(BOOLEAN, INTERVAL);
    private static final EnumSet<TypeKind> REFERENCES = EnumSet.range(REGCLASS, REGPROC);

    private final String sqlName;
    private final Layout layout;
    private final @Nullable TypeKind element;

    TypeKind(String sqlName, Layout layout, @Nullable TypeKind element) {
        this.sqlName = sqlName;
        this.layout = layout;
        this.element = element;
    }

    TypeKind(String sqlName, Layout layout) {
        this(sqlName, layout, null);
    }

    TypeKind(TypeKind element) {
        this(element.sqlName + "[]", Layout.TEXT, element);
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

    /// Whether a value is the very text that it is held as. Arrays and references have that layout too.
    public boolean isString() {
        return this == TEXT || this == VARCHAR || this == NAME || this == CHAR;
    }

    /// Whether a table's column can be of this kind.
    public boolean isStorable() {
        return STORABLE.contains(this);
    }

    /// Whether this is `regclass` or one of its kin.
    public boolean isReference() {
        return REFERENCES.contains(this);
    }

    public boolean isArray() {
        return element != null;
    }

    public boolean isVector() {
        return this == INT2VECTOR || this == OIDVECTOR;
    }

    /// The kind of an array's elements.
    public TypeKind element() {
        return requireNonNull(element, "not an array");
    }

    /// The kind of an array of these, if there is one.
    public Optional<TypeKind> array() {
        return Arrays.stream(values()).filter(kind -> kind.element == this).findFirst();
    }

    /// Whether values of the two kinds compare and hash as they are held, with no cast.
    public boolean isComparableWith(TypeKind other) {
        return this == other
                || (isInteger() && other.isInteger())
                || (isString() && other.isString())
                || (layout == Layout.DOUBLE && other.layout == Layout.DOUBLE);
    }
}
