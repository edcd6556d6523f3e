package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.engine.function.Overload.Trait.ANY_AS_TEXT;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.VARIADIC;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.TextInput;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The functions that write text for use in SQL, or read its escapes.
public final class QuotingFunctions {
    private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");
    private static final Pattern SPECIFIER = Pattern.compile(
            "%(?:%|(?:(?<argument>\\d+)\\$)?(?<left>-*)(?:(?<width>\\d+)|(?<star>\\*)(?:(?<widthArgument>\\d+)\\$)?)?(?<type>.?))",
            Pattern.DOTALL);
    private static final Pattern UNICODE_ESCAPE =
            Pattern.compile("\\\\(?:\\\\|(u?\\p{XDigit}{4}|\\+\\p{XDigit}{6}|U\\p{XDigit}{8}))?");

    /// PostgreSQL's key words, bar those that it calls non-reserved without qualification.
    public static final ImmutableSet<String> KEY_WORDS =
            ImmutableSet.copyOf(Splitter.on(CharMatcher.whitespace()).split("""
                all analyse analyze and any array as asc asymmetric authorization between bigint binary bit boolean
                both case cast char character check coalesce collate collation column concurrently constraint create
                cross current_catalog current_date current_role current_schema current_time current_timestamp
                current_user dec decimal default deferrable desc distinct do else end except exists extract false fetch
                float for foreign freeze from full grant greatest group grouping having ilike in initially inner inout
                int integer intersect interval into is isnull join lateral leading least left like limit localtime
                localtimestamp national natural nchar none normalize not notnull null nullif numeric offset on only or
                order out outer overlaps overlay placing position precision primary real references returning right row
                select session_user setof similar smallint some substring symmetric table tablesample then time
                timestamp to trailing treat trim true union unique user using values varchar variadic verbose when
                where window with xmlattributes xmlconcat xmlelement xmlexists xmlforest xmlnamespaces xmlparse xmlpi
                xmlroot xmlserialize xmltable\
                """));

    private QuotingFunctions() {}

    static void register(Registry registry) {
        registry.define("quote_ident", TEXT).texts(row -> identifier(row.text(0)));
        registry.define("quote_literal", TEXT).with(ANY_AS_TEXT).texts(row -> literal(row, 0));
        registry.define("quote_nullable", TEXT).with(ANY_AS_TEXT, LENIENT).texts(row -> literal(row, 0));
        registry.define("format", TEXT).with(LENIENT).texts(QuotingFunctions::format);
        registry.define("format", TEXT, TEXT)
                .with(VARIADIC, ANY_AS_TEXT, LENIENT)
                .texts(QuotingFunctions::format);
        registry.define("unistr", TEXT).texts(row -> unescape(row.text(0)));
    }

    /// The name as SQL, in quotes if it needs them.
    public static String identifier(String name) {
        return PLAIN_NAME.matcher(name).matches() && !KEY_WORDS.contains(name)
                ? name
                : '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String literal(Row row, int argument) {
        return row.isNull(argument) ? "NULL" : literal(row.text(argument));
    }

    public static String literal(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private static @Nullable String format(Row row) {
        if (row.isNull(0)) {
            return null;
        }
        Matcher specifier = SPECIFIER.matcher(row.text(0));
        StringBuilder out = new StringBuilder();
        int last = 0;
        while (specifier.find()) {
            specifier.appendReplacement(out, "");
            String type = specifier.group("type");
            if (type == null) {
                out.append('%');
                continue;
            }
            if (type.isEmpty() || !"sIL".contains(type)) {
                throw invalidFormat(
                                type.isEmpty()
                                        ? "unterminated format() type specifier"
                                        : "unrecognized format() type specifier \"" + type + "\"")
                        .hint("For a single \"%\" use \"%%\".");
            }
            long width = number(specifier.group("width"), 0);
            if (specifier.group("star") != null) {
                last = argument(row, specifier.group("widthArgument"), last);
                width = row.isNull(last) ? 0 : number(row.text(last), 0);
            }
            last = argument(row, specifier.group("argument"), last);
            String text = formatted(row, last, type);
            TextLimits.check(out.length() + Math.max(Math.abs(width), text.length()));
            String padding = " ".repeat((int) Math.max(Math.abs(width) - text.codePointCount(0, text.length()), 0));
            out.append(width < 0 || !specifier.group("left").isEmpty() ? text + padding : padding + text);
        }
        return specifier.appendTail(out).toString();
    }

    private static String formatted(Row row, int argument, String type) {
        if (type.equals("I") && row.isNull(argument)) {
            throw SqlError.of(SqlState.NULL_VALUE_NOT_ALLOWED, "null values cannot be formatted as an SQL identifier");
        }
        return switch (type) {
            case "I" -> identifier(row.text(argument));
            case "L" -> literal(row, argument);
            default -> row.isNull(argument) ? "" : row.text(argument);
        };
    }

    /// The argument that a specifier names, or else the one after the `last` used.
    private static int argument(Row row, @Nullable String named, int last) {
        long argument = number(named, last + 1);
        if (argument == 0 || argument >= row.count()) {
            throw invalidFormat(
                    argument == 0
                            ? "format specifies argument 0, but arguments are numbered from 1"
                            : "too few arguments for format()");
        }
        return (int) argument;
    }

    private static long number(@Nullable String digits, int absent) {
        return digits == null ? absent : ((Value.Int64) TextInput.parse(SqlType.INTEGER, digits)).value();
    }

    private static SqlError invalidFormat(String problem) {
        return SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "%s", problem);
    }

    private static String unescape(String text) {
        String unescaped = UNICODE_ESCAPE.matcher(text).replaceAll(escape -> {
            if (escape.group().length() == 1) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape")
                        .hint("Unicode escapes must be \\XXXX, \\+XXXXXX, \\uXXXX, or \\UXXXXXXXX.");
            }
            long code = escape.group(1) == null
                    ? '\\'
                    : Long.parseLong(CharMatcher.anyOf("uU").removeFrom(escape.group(1)), 16);
            if (code == 0 || code > Character.MAX_CODE_POINT) {
                throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "invalid Unicode code point: %04X", code);
            }
            return Matcher.quoteReplacement(Character.toString((int) code));
        });
        if (!UTF_8.newEncoder().canEncode(unescaped)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair");
        }
        return unescaped;
    }
}
