package dev.mart.server.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Bytes;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.sql.Command;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The options of one COPY, checked as PostgreSQL checks them. The sets hold positions of fields.
public record CopyFormat(
        boolean csv,
        byte delimiter,
        byte quote,
        byte escape,
        byte[] nullText,
        Header header,
        BitSet forceQuote,
        BitSet forceNotNull,
        BitSet forceNull,
        Encoding encoding) {
    /// What the first line is.
    public enum Header {
        NONE,
        PRESENT,
        MATCH
    }

    private static final ImmutableSet<String> NAMES = ImmutableSet.of(
            "format",
            "freeze",
            "delimiter",
            "null",
            "header",
            "quote",
            "escape",
            "force_quote",
            "force_not_null",
            "force_null",
            "encoding");

    public static CopyFormat forReading(List<Command.Option> options, List<String> columns) {
        return of(options, columns, true);
    }

    public static CopyFormat forWriting(List<Command.Option> options, List<String> columns) {
        return of(options, columns, false);
    }

    /// The byte after which a newline may be data: the quote, or in the text format the backslash.
    byte shield() {
        return csv ? quote : (byte) '\\';
    }

    boolean isNullText(byte[] bytes, int from, int to) {
        return to - from == nullText.length && Arrays.equals(bytes, from, to, nullText, 0, nullText.length);
    }

    private static CopyFormat of(List<Command.Option> list, List<String> columns, boolean reading) {
        Map<String, List<String>> options = byName(list);
        boolean csv = isCsv(string(options, "format", "text"));
        // FREEZE is about PostgreSQL's vacuuming, and asks nothing of Mart.
        if (header(options.get("freeze")).orElse(Header.MATCH) == Header.MATCH) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "freeze requires a Boolean value");
        }
        Header header = header(options.get("header"))
                .orElseThrow(() -> SqlError.of(SqlState.SYNTAX_ERROR, "header requires a Boolean value or \"match\""));
        require(reading || header != Header.MATCH, "cannot use \"match\" with HEADER in COPY TO");
        for (String name : List.of("quote", "escape", "force_quote", "force_not_null", "force_null")) {
            String words = name.replace('_', ' ');
            require(csv || !options.containsKey(name), "COPY " + words + " available only in CSV mode");
            if (name.startsWith("force_") && reading == name.equals("force_quote")) {
                require(
                        !options.containsKey(name),
                        "COPY " + words + " only available using COPY " + (reading ? "TO" : "FROM"));
            }
        }
        byte quote = character(options, "quote", '"');
        CopyFormat format = new CopyFormat(
                csv,
                character(options, "delimiter", csv ? ',' : '\t'),
                quote,
                character(options, "escape", (char) quote),
                string(options, "null", csv ? "" : "\\N").getBytes(UTF_8),
                header,
                fields(options, "force_quote", columns),
                fields(options, "force_not_null", columns),
                fields(options, "force_null", columns),
                Encoding.named(string(options, "encoding", "UTF8")));
        format.checkCharacters();
        return format;
    }

    private void checkCharacters() {
        if (Lines.isNewline(delimiter)) {
            throw invalid("COPY delimiter cannot be newline or carriage return");
        }
        if (Bytes.contains(nullText, (byte) '\n') || Bytes.contains(nullText, (byte) '\r')) {
            throw invalid("COPY null representation cannot use newline or carriage return");
        }
        if (!csv && "\\.abcdefghijklmnopqrstuvwxyz0123456789".indexOf(delimiter) >= 0) {
            throw invalid("COPY delimiter cannot be \"" + (char) delimiter + "\"");
        }
        if (csv && delimiter == quote) {
            throw invalid("COPY delimiter and quote must be different");
        }
        require(!Bytes.contains(nullText, delimiter), "COPY delimiter must not appear in the NULL specification");
        require(
                !csv || !Bytes.contains(nullText, quote),
                "CSV quote character must not appear in the NULL specification");
    }

    private static Map<String, List<String>> byName(List<Command.Option> list) {
        Map<String, List<String>> options = new HashMap<>();
        for (Command.Option option : list) {
            if (!NAMES.contains(option.name())) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "option \"%s\" not recognized", option.name());
            }
            if (options.put(option.name(), option.values()) != null) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "conflicting or redundant options");
            }
        }
        return options;
    }

    private static boolean isCsv(String format) {
        return switch (format) {
            case "csv" -> true;
            case "text" -> false;
            case "binary" -> throw SqlError.unsupported("COPY in binary format");
            default -> throw invalid("COPY format \"" + format + "\" not recognized");
        };
    }

    private static Optional<Header> header(@Nullable List<String> values) {
        return switch (values == null ? "off" : Ascii.toLowerCase(String.join(",", values))) {
            case "", "true", "on", "1" -> Optional.of(Header.PRESENT);
            case "false", "off", "0" -> Optional.of(Header.NONE);
            case "match" -> Optional.of(Header.MATCH);
            default -> Optional.empty();
        };
    }

    private static String string(Map<String, List<String>> options, String name, String otherwise) {
        List<String> values = options.getOrDefault(name, List.of(otherwise));
        if (values.size() != 1) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "%s requires a parameter", name);
        }
        return values.getFirst();
    }

    private static byte character(Map<String, List<String>> options, String name, char otherwise) {
        byte[] bytes = string(options, name, String.valueOf(otherwise)).getBytes(UTF_8);
        require(bytes.length == 1, "COPY " + name + " must be a single one-byte character");
        return bytes[0];
    }

    private static BitSet fields(Map<String, List<String>> options, String name, List<String> columns) {
        BitSet fields = new BitSet();
        List<String> named = options.get(name);
        if (named == null) {
            return fields;
        }
        boolean all = named.equals(List.of("*"));
        if (named.isEmpty() || (all && !name.equals("force_quote"))) {
            throw invalid("argument to option \"" + name + "\" must be a list of column names");
        }
        if (all) {
            fields.set(0, columns.size());
            return fields;
        }
        for (String column : named) {
            if (!columns.contains(column)) {
                throw SqlError.of(
                        SqlState.INVALID_COLUMN_REFERENCE,
                        "%s column \"%s\" not referenced by COPY",
                        Ascii.toUpperCase(name),
                        column);
            }
            fields.set(columns.indexOf(column));
        }
        return fields;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "%s", message);
        }
    }

    private static SqlError invalid(String message) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", message);
    }
}
