package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.common.type.TypeKind.TEXT_ARRAY;

import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Value;
import dev.mart.engine.function.Regex.Matches;
import dev.mart.engine.function.Regex.Span;
import dev.mart.engine.value.ArrayValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// The operators and functions on regular expressions, and SIMILAR TO, which is rewritten as one.
final class RegexFunctions {
    /// Where each match starts. Its groups are found only when they are asked for, as they can far outweigh the text.
    private record Found(Regex regex, String text, ImmutableIntArray starts) {
        static Found in(String text, String pattern, String flags) {
            Regex regex = Regex.of(pattern, flags);
            Matches matches = regex.matches(text, 0);
            ImmutableIntArray.Builder starts = ImmutableIntArray.builder();
            for (boolean wanted = true; wanted && matches.next(); wanted = flags.contains("g")) {
                starts.add(matches.whole().start());
            }
            return new Found(regex, text, starts.build());
        }

        @Nullable
        String groupsOf(int number) {
            return nextGroups(text, regex.matches(text, starts.get(number - 1)));
        }
    }

    private RegexFunctions() {}

    static void register(Registry registry) {
        for (String suffix : List.of("", "*")) {
            Function<String, Regex> compile = pattern -> Regex.of(pattern, suffix.isEmpty() ? "" : "i");
            Predicate<Row> matches =
                    row -> row.prepared(1, compile).matches(row.text(0), 0).next();
            registry.define("~" + suffix, TEXT, TEXT).test(matches);
            registry.define("!~" + suffix, TEXT, TEXT).test(matches.negate());
        }
        registry.define("regexp_like", TEXT, TEXT)
                .optional(TEXT)
                .test(row -> search(row, 1, onceOnly(row, 2, "regexp_like")).next());
        registry.define("regexp_count", TEXT, TEXT).optional(INTEGER, TEXT).longs(INTEGER, row -> {
            Matches matches = search(row, parameter(row, 2, "start", 1), onceOnly(row, 3, "regexp_count"));
            long count = 0;
            while (matches.next()) {
                count++;
            }
            return count;
        });
        registry.define("regexp_instr", TEXT, TEXT)
                .optional(INTEGER, INTEGER, INTEGER, TEXT, INTEGER)
                .longs(INTEGER, row -> {
                    int end = row.int32(4, 0);
                    if (end != 0 && end != 1) {
                        throw invalid("endoption", end);
                    }
                    return occurrence(row, 5, "regexp_instr")
                            .map(span -> row.text(0).codePointCount(0, end == 0 ? span.start() : span.end()) + 1)
                            .orElse(0);
                });
        registry.define("regexp_substr", TEXT, TEXT)
                .optional(INTEGER, INTEGER, TEXT, INTEGER)
                .texts(row -> occurrence(row, 4, "regexp_substr")
                        .map(span -> span.in(row.text(0)))
                        .orElse(null));
        registry.define("regexp_replace", TEXT, TEXT, TEXT)
                .optional(TEXT)
                .texts(row -> replace(row, 1, row.text(3, "").contains("g") ? 0 : 1, row.text(3, "")));
        registry.define("regexp_replace", TEXT, TEXT, TEXT, INTEGER)
                .optional(INTEGER, TEXT)
                .texts(row -> replace(
                        row,
                        parameter(row, 3, "start", 1),
                        row.count() > 4 ? parameter(row, 4, "n", 0) : 1,
                        row.text(5, "")));
        registry.define("substring", TEXT, TEXT).texts(row -> substring(row.text(0), row.text(1)));
        registry.define("substring", TEXT, TEXT, TEXT)
                .texts(row -> substring(row.text(0), fromSimilar(row.text(1), row.text(2))));
        registry.define("similar_to_escape", TEXT)
                .optional(TEXT)
                .texts(row -> fromSimilar(row.text(0), row.text(1, "\\")));
        registerLists(registry);
    }

    private static void registerLists(Registry registry) {
        registry.define("regexp_match", TEXT, TEXT)
                .optional(TEXT)
                .appends(
                        TEXT_ARRAY,
                        RowKernels.texts(
                                row -> nextGroups(row.text(0), search(row, 1, onceOnly(row, 2, "regexp_match")))));
        registry.define("regexp_split_to_array", TEXT, TEXT)
                .optional(TEXT)
                .appends(TEXT_ARRAY, RowKernels.texts(row -> {
                    List<String> parts = split(row.text(0), search(row, 1, onceOnly(row, 2, "regexp_split_to_array")));
                    return new ArrayValue(1, Lists.transform(parts, Value::of)).encode(TEXT);
                }));
        // The binder makes regexp_matches of these two and a series.
        registry.define("regexp_matches_count", TEXT, TEXT, TEXT)
                .with(Overload.Trait.HIDDEN)
                .longs(INTEGER, row -> found(row).starts().length());
        registry.define("regexp_matches_part", TEXT, TEXT, TEXT, INTEGER)
                .with(Overload.Trait.HIDDEN)
                .appends(TEXT_ARRAY, RowKernels.texts(row -> found(row).groupsOf(row.int32(3))));
        // Likewise regexp_split_to_table.
        registry.define("regexp_split_count", TEXT, TEXT, TEXT)
                .with(Overload.Trait.HIDDEN)
                .longs(INTEGER, row -> parts(row).size());
        registry.define("regexp_split_part", TEXT, TEXT, TEXT, INTEGER)
                .with(Overload.Trait.HIDDEN)
                .texts(row -> parts(row).get(row.int32(3) - 1));
    }

    /// An optional number, which is `least` if it is left out.
    private static int parameter(Row row, int argument, String name, int least) {
        int value = row.int32(argument, least);
        if (value < least) {
            throw invalid(name, value);
        }
        return value;
    }

    private static SqlError invalid(String parameter, int value) {
        return SqlError.of(
                SqlState.INVALID_PARAMETER_VALUE, "invalid value for parameter \"%s\": %s", parameter, value);
    }

    private static String onceOnly(Row row, int argument, String function) {
        String flags = row.text(argument, "");
        if (flags.contains("g")) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "%s() does not support the \"global\" option", function);
        }
        return flags;
    }

    private static Matches search(Row row, int start, String flags) {
        String text = row.text(0);
        int from = start - 1 > text.codePointCount(0, text.length())
                ? text.length() + 1
                : text.offsetByCodePoints(0, start - 1);
        return Regex.of(row.text(1), flags).matches(text, from);
    }

    /// For the functions that take a start, an occurrence, and later on flags and a group.
    private static Optional<Span> occurrence(Row row, int flagsArgument, String function) {
        int start = parameter(row, 2, "start", 1);
        int wanted = parameter(row, 3, "n", 1);
        int group = parameter(row, flagsArgument + 1, "subexpr", 0);
        Matches matches = search(row, start, onceOnly(row, flagsArgument, function));
        for (int seen = 1; matches.next(); seen++) {
            if (seen == wanted) {
                return group == 1 ? matches.firstGroup() : matches.group(group);
            }
        }
        return Optional.empty();
    }

    private static @Nullable String substring(String text, String pattern) {
        Matches matches = Regex.of(pattern, "").matches(text, 0);
        return matches.next() ? matches.firstGroup().map(span -> span.in(text)).orElse(null) : null;
    }

    /// The groups of the next match as an array, or `null` if there is no match.
    private static @Nullable String nextGroups(String text, Matches matches) {
        if (!matches.next()) {
            return null;
        }
        List<Optional<Span>> groups = matches.groups();
        TextLimits.check(groups.stream()
                .flatMap(Optional::stream)
                .mapToLong(span -> span.end() - span.start())
                .sum());
        return new ArrayValue(
                        1,
                        Lists.transform(
                                groups,
                                group -> group.<Value>map(span -> Value.of(span.in(text)))
                                        .orElse(Value.NULL)))
                .encode(TEXT);
    }

    /// Kept until the text changes, as [#parts] are.
    private static Found found(Row row) {
        Function<List<String>, Found> searches = row.prepared(0, text -> {
            Map<List<String>, Found> known = new HashMap<>();
            return search -> known.computeIfAbsent(search, _ -> Found.in(text, search.getFirst(), search.getLast()));
        });
        return searches.apply(List.of(row.text(1), row.text(2)));
    }

    /// Rows that follow each other ask for the parts of the same text, so the split is kept until the text changes.
    private static List<String> parts(Row row) {
        Map<List<String>, List<String>> splits = row.prepared(0, _ -> new HashMap<>());
        String flags = onceOnly(row, 2, "regexp_split_to_table");
        return splits.computeIfAbsent(List.of(row.text(1), flags), _ -> split(row.text(0), search(row, 1, flags)));
    }

    /// An empty match does not split at either end of the text, nor straight after another match.
    private static List<String> split(String text, Matches matches) {
        List<String> parts = new ArrayList<>();
        int start = 0;
        while (matches.next()) {
            Span match = matches.whole();
            if (match.start() < text.length() && match.end() > start) {
                parts.add(text.substring(start, match.start()));
                start = match.end();
            }
        }
        parts.add(text.substring(start));
        return parts;
    }

    /// Replaces the `wanted` match, or all if that is 0.
    private static String replace(Row row, int start, int wanted, String flags) {
        String text = row.text(0);
        String replacement = row.text(2);
        Matches matches = search(row, start, flags);
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (int seen = 1; (wanted == 0 || seen <= wanted) && matches.next(); seen++) {
            if (wanted == 0 || seen == wanted) {
                expand(
                        replacement,
                        matches,
                        text,
                        out.append(text, copied, matches.whole().start()));
                copied = matches.whole().end();
            }
        }
        return out.append(text, copied, text.length()).toString();
    }

    private static void expand(String replacement, Matches match, String text, StringBuilder out) {
        for (int i = 0; i < replacement.length(); i++) {
            char next = replacement.charAt(i) == '\\' && i + 1 < replacement.length() ? replacement.charAt(i + 1) : ' ';
            int group = "&123456789".indexOf(next);
            if (group >= 0) {
                match.group(group).ifPresent(span -> out.append(text, span.start(), span.end()));
            } else {
                out.append(replacement.charAt(i));
            }
            i += group >= 0 || next == '\\' ? 1 : 0;
            TextLimits.check(out.length());
        }
    }

    /// Two escaped double quotes mark the part that `substring` returns, which becomes the only capturing group.
    private static String fromSimilar(String pattern, String escapeText) {
        int escape = LikePattern.escapeCharacter(escapeText);
        Iterator<String> separators = List.of("){1,1}?(", "){1,1}(?:").iterator();
        StringBuilder regex = new StringBuilder("^(?:");
        boolean escaped = false;
        int bracketDepth = 0;
        int bracketBody = 0;
        for (int character : pattern.codePoints().toArray()) {
            String text = Character.toString(character);
            if (escaped && character == '"' && bracketDepth == 0) {
                if (!separators.hasNext()) {
                    throw SqlError.of(
                            SqlState.INVALID_USE_OF_ESCAPE_CHARACTER,
                            "SQL regular expression may not contain more than two escape-double-quote separators");
                }
                regex.append(separators.next());
            } else if (escaped) {
                regex.append('\\').append(text);
            } else if (character != escape && bracketDepth > 0) {
                // A ] that comes first, or straight after ^, is a member.
                bracketDepth += character == '[' ? 1 : character == ']' && regex.length() > bracketBody ? -1 : 0;
                bracketBody +=
                        character == '^' && regex.charAt(regex.length() - 1) == '[' && regex.length() == bracketBody
                                ? 1
                                : 0;
                regex.append(character == '\\' ? "\\\\" : text);
            } else if (character != escape) {
                regex.append(
                        switch (character) {
                            case '%' -> ".*";
                            case '_' -> ".";
                            case '(' -> "(?:";
                            case '\\', '.', '^', '$' -> "\\" + text;
                            default -> text;
                        });
                bracketDepth = character == '[' ? 1 : 0;
                bracketBody = regex.length();
            }
            escaped = !escaped && character == escape;
        }
        return regex + ")$";
    }
}
