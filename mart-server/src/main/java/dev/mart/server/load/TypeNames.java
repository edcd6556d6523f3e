package dev.mart.server.load;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads the name of a type, as `format_type` gives it or as a user writes it.
final class TypeNames {
    private static final Pattern MODIFIERS = Pattern.compile(" ?\\( ?(\\d{1,8})(?: ?, ?(-?\\d{1,4}))? ?\\)");
    private static final Map<String, TypeKind> SHORT_NAMES = Map.of(
            "bool",
            TypeKind.BOOLEAN,
            "int",
            TypeKind.INTEGER,
            "decimal",
            TypeKind.DECIMAL,
            "double",
            TypeKind.DOUBLE,
            "varchar",
            TypeKind.VARCHAR,
            "timestamp",
            TypeKind.TIMESTAMP,
            "timestamptz",
            TypeKind.TIMESTAMPTZ,
            "time",
            TypeKind.TIME);

    private TypeNames() {}

    static SqlType parse(String text) {
        Matcher modifiers = MODIFIERS.matcher(Ascii.toLowerCase(text.strip()));
        String name = modifiers.replaceFirst("");
        TypeKind kind = Arrays.stream(TypeKind.values())
                .filter(candidate ->
                        candidate.isStorable() && candidate.sqlName().equals(name))
                .findAny()
                .or(() -> Optional.ofNullable(SHORT_NAMES.get(name)))
                .orElseThrow(() ->
                        SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "cannot load a column of type \"%s\"", text));
        if (!modifiers.find(0)) {
            return SqlType.of(kind);
        }
        int defaultScale = kind == TypeKind.DECIMAL ? 0 : SqlType.UNBOUNDED;
        return new SqlType(
                kind,
                Integer.parseInt(modifiers.group(1)),
                modifiers.group(2) == null ? defaultScale : Integer.parseInt(modifiers.group(2)));
    }

    static String print(SqlType type) {
        return type.toString().replace(" without time zone", "");
    }
}
