package dev.mart.server.sql.query;

import com.google.common.collect.ImmutableSet;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.server.sql.syntax.DottedName;
import dev.mart.server.sql.syntax.TypeName;
import java.util.List;

/// Finds the type that a name and its modifiers stand for.
public final class TypeNames {
    private static final int MAX_VARCHAR_LENGTH = 10_485_760;
    private static final int MAX_TIME_PRECISION = 6;

    /// PostgreSQL's other types.
    private static final ImmutableSet<String> UNSUPPORTED = ImmutableSet.of(
            "bigserial",
            "bit",
            "box",
            "bytea",
            "cidr",
            "circle",
            "daterange",
            "inet",
            "int4range",
            "int8range",
            "json",
            "jsonb",
            "jsonpath",
            "line",
            "lseg",
            "macaddr",
            "money",
            "numrange",
            "path",
            "point",
            "polygon",
            "serial",
            "serial2",
            "serial4",
            "serial8",
            "smallserial",
            "timetz",
            "tsquery",
            "tsrange",
            "tstzrange",
            "tsvector",
            "uuid",
            "varbit",
            "xml");

    private TypeNames() {}

    /// The fields of an interval are left for the caller to apply.
    public static SqlType resolve(TypeName name) {
        try {
            TypeKind kind = PgType.named(name.name()).orElseThrow(() -> unknown(name.name()));
            if (name.array()) {
                if (!name.modifiers().isEmpty() || !name.fields().isEmpty()) {
                    throw SqlError.unsupported("an array type with a length, a precision or fields");
                }
                return ArrayBinder.arrayOf(SqlType.of(kind));
            }
            return name.modifiers().isEmpty() ? SqlType.of(kind) : modify(kind, name);
        } catch (SqlError e) {
            throw e.at(name.position());
        }
    }

    /// Whether `type` is a `char(n)` that would neither pad nor cut `text`. Mart lacks that type, but such a value
    /// behaves as text, and clients write `'r'::char` in their catalog queries.
    static boolean fills(String text, TypeName type) {
        List<Integer> length = type.modifiers().isEmpty() ? List.of(1) : type.modifiers();
        return type.name().equals("bpchar")
                && !type.array()
                && !text.isEmpty()
                && !text.endsWith(" ")
                && length.equals(List.of(text.codePointCount(0, text.length())));
    }

    public static void checkStorable(SqlType type) {
        if (!type.kind().isStorable()) {
            throw SqlError.unsupported("a column of type " + type).hint("Cast its values to text.");
        }
    }

    /// Text is always ordered by its bytes, so only the collations that do that are known.
    public static void checkCollation(DottedName collation, SqlType type, int position) {
        if (!(type.kind().isArray() ? type.kind().element() : type.kind()).isString()) {
            throw SqlError.of(
                            SqlState.DATATYPE_MISMATCH,
                            "collations are not supported by type %s",
                            type.kind().sqlName())
                    .at(position);
        }
        if (!List.of("C", "POSIX", "default", "ucs_basic").contains(collation.last())) {
            throw SqlError.of(
                            SqlState.UNDEFINED_OBJECT,
                            "collation \"%s\" for encoding \"UTF8\" does not exist",
                            collation)
                    .at(position);
        }
    }

    private static SqlError unknown(String name) {
        if (name.equals("bpchar")) {
            return SqlError.unsupported("type character")
                    .hint("Use varchar or text, which are not padded with blanks.");
        }
        return UNSUPPORTED.contains(name)
                ? SqlError.unsupported("type " + name)
                : SqlError.of(SqlState.UNDEFINED_OBJECT, "type \"%s\" does not exist", name);
    }

    private static SqlType modify(TypeKind kind, TypeName name) {
        List<Integer> modifiers = name.modifiers();
        int first = modifiers.getFirst();
        if (modifiers.size() > (kind == TypeKind.DECIMAL ? 2 : 1)) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE,
                    "invalid %stype modifier",
                    kind == TypeKind.DECIMAL ? "NUMERIC " : "");
        }
        return switch (kind) {
            case DECIMAL -> decimal(first, modifiers.size() == 2 ? modifiers.getLast() : 0);
            case VARCHAR -> {
                if (first < 1 || first > MAX_VARCHAR_LENGTH) {
                    throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE,
                            "length for type varchar %s",
                            first < 1 ? "must be at least 1" : "cannot exceed " + MAX_VARCHAR_LENGTH);
                }
                yield SqlType.varchar(first);
            }
            case TIMESTAMP, TIMESTAMPTZ, TIME, INTERVAL -> {
                if (first < 0) {
                    throw SqlError.of(
                            SqlState.INVALID_PARAMETER_VALUE, "precision of %s must not be negative", name.name());
                }
                yield new SqlType(kind, Math.min(first, MAX_TIME_PRECISION), SqlType.UNBOUNDED);
            }
            default ->
                throw SqlError.of(SqlState.SYNTAX_ERROR, "type modifier is not allowed for type \"%s\"", name.name());
        };
    }

    private static SqlType decimal(int precision, int scale) {
        if (precision < 1 || precision > 1000) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "NUMERIC precision %d must be between 1 and 1000", precision);
        }
        if (precision > SqlType.MAX_DECIMAL_PRECISION) {
            throw SqlError.unsupported("NUMERIC precision above " + SqlType.MAX_DECIMAL_PRECISION);
        }
        if (scale < 0 || scale > precision) {
            throw SqlError.unsupported("a NUMERIC scale that is negative or above the precision");
        }
        return SqlType.decimal(precision, scale);
    }
}
