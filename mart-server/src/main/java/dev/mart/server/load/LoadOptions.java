package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// How to load files. `dimension`, `fragmentBy` and `types` only matter if the table is created.
///
/// @param types for the columns whose type is not to be inferred
/// @param ignoreExtra whether a file may have columns that the table lacks
/// @param label the whole load's, or null to go by `labelByContent`
public record LoadOptions(
        boolean dimension,
        List<String> fragmentBy,
        Map<String, SqlType> types,
        boolean ignoreExtra,
        @Nullable String label,
        boolean labelByContent) {
    public static final List<String> NAMES =
            List.of("dimension", "fragment-by", "type", "ignore-extra", "label", "no-label");

    /// Takes the options in [#NAMES], and ignores others.
    public static LoadOptions of(Map<String, String> options) {
        OptionValues values = new OptionValues(options);
        Map<String, SqlType> types = new LinkedHashMap<>();
        for (String entry : values.list("type", ';')) {
            int equals = entry.lastIndexOf('=');
            if (equals < 1) {
                throw values.invalid("type", "like amount=numeric(12,2)");
            }
            types.put(entry.substring(0, equals), TypeNames.parse(entry.substring(equals + 1)));
        }
        refuseTogether(values.flag("dimension") && options.containsKey("fragment-by"), "--dimension and --fragment-by");
        refuseTogether(values.flag("no-label") && options.containsKey("label"), "--label and --no-label");
        return new LoadOptions(
                values.flag("dimension"),
                values.list("fragment-by", ','),
                types,
                values.flag("ignore-extra"),
                values.text("label"),
                !values.flag("no-label") && !options.containsKey("label"));
    }

    private static void refuseTogether(boolean both, String names) {
        if (both) {
            throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s exclude each other", names);
        }
    }
}
