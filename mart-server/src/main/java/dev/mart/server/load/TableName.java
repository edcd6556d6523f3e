package dev.mart.server.load;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.function.QuotingFunctions;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The name of a table, with or without its schema.
public record TableName(@Nullable String schema, String name) {
    private static final String PART = "(\"(?:[^\"]|\"\")++\"|[^\".]++)";
    private static final Pattern NAME = Pattern.compile("(?:" + PART + "\\.)?" + PART);

    /// As in SQL, what is not in double quotes is put in lower case. It may hold any other character than a point.
    public static TableName parse(String text) {
        Matcher parts = NAME.matcher(text);
        if (!parts.matches()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "\"%s\" is not the name of a table", text);
        }
        return new TableName(parts.group(1) == null ? null : unquote(parts.group(1)), unquote(parts.group(2)));
    }

    private static String unquote(String part) {
        return part.startsWith("\"")
                ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
                : Ascii.toLowerCase(part);
    }

    /// A query for the `name`, `type` and `not_null` of the table's columns. It gives no rows if there is no table.
    public String columnsQuery() {
        return "SELECT attname AS name, format_type(atttypid, atttypmod) AS type, attnotnull AS not_null FROM"
                + " pg_catalog.pg_attribute WHERE attrelid = to_regclass(" + QuotingFunctions.literal(toString())
                + ") AND attnum > 0 AND NOT attisdropped ORDER BY attnum";
    }

    /// The name as SQL.
    @Override
    public String toString() {
        return (schema == null ? "" : QuotingFunctions.identifier(schema) + ".") + QuotingFunctions.identifier(name);
    }
}
