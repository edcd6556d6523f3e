package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.engine.function.Overload.Trait.SAFE_BUT_FOR_LAST;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/// A LIKE pattern, matched on UTF-8 bytes. It is held as the runs between its `%` signs. The first run must be at the
/// start of the text and the last at its end; each of the others takes its leftmost place, which is never the wrong
/// choice, so nothing is tried twice.
final class LikePattern {
    /// Stands for `_` in a run. No text holds this byte.
    private static final byte ANY_CHARACTER = 0;

    /// A `plain` run can be compared byte for byte.
    private record Run(byte[] bytes, int characters, boolean plain) {}

    private final Run[] runs;
    private final boolean ignoresCase;
    /// PostgreSQL only objects to a final escape character when matching gets that far.
    private boolean endsInEscape;

    private LikePattern(String pattern, boolean ignoresCase) {
        this.ignoresCase = ignoresCase;
        String letters = ignoresCase ? Ascii.toLowerCase(pattern) : pattern;
        List<Run> found = new ArrayList<>();
        StringBuilder run = new StringBuilder();
        for (int i = 0; i < letters.length(); i++) {
            char letter = letters.charAt(i);
            if (endsInEscape) {
                run.append(letter);
            } else if (letter == '%') {
                found.add(finish(run));
            } else if (letter != '\\') {
                run.append(letter == '_' ? (char) ANY_CHARACTER : letter);
            }
            endsInEscape = !endsInEscape && letter == '\\';
        }
        if (endsInEscape) {
            found.add(finish(run.append((char) ANY_CHARACTER)));
        }
        found.add(finish(run));
        runs = found.toArray(Run[]::new);
    }

    static void register(Registry registry) {
        for (String suffix : List.of("", "*")) {
            Function<String, LikePattern> compile = pattern -> new LikePattern(pattern, !suffix.isEmpty());
            Predicate<Row> like = row -> row.prepared(1, compile).test(row.bytes(0), row.start(0), row.end(0));
            registry.define("~~" + suffix, TEXT, TEXT).with(SAFE_BUT_FOR_LAST).test(like);
            registry.define("!~~" + suffix, TEXT, TEXT).with(SAFE_BUT_FOR_LAST).test(like.negate());
        }
        registry.define("like_escape", TEXT, TEXT)
                .with(SAFE_BUT_FOR_LAST)
                .texts(row -> withBackslashes(row.text(0), escapeCharacter(row.text(1))));
    }

    /// The character in an `ESCAPE` clause, or -1 if it is empty.
    static int escapeCharacter(String escape) {
        if (escape.codePointCount(0, escape.length()) > 1) {
            throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
                    .hint("Escape string must be empty or one character.");
        }
        return escape.isEmpty() ? -1 : escape.codePointAt(0);
    }

    private static String withBackslashes(String pattern, int escape) {
        StringBuilder rewritten = new StringBuilder();
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (!escaped && (character == escape || character == '\\')) {
                rewritten.append('\\');
            }
            escaped = !escaped && character == escape;
            if (!escaped) {
                rewritten.appendCodePoint(character);
            }
        }
        return rewritten.toString();
    }

    private Run finish(StringBuilder letters) {
        String run = letters.toString();
        letters.setLength(0);
        return new Run(
                run.getBytes(UTF_8),
                run.codePointCount(0, run.length()),
                !ignoresCase && run.indexOf(ANY_CHARACTER) < 0);
    }

    private boolean test(byte[] text, int from, int to) {
        boolean matches = matches(text, from, to);
        if (matches && endsInEscape) {
            throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "LIKE pattern must not end with escape character");
        }
        return matches;
    }

    private boolean matches(byte[] text, int from, int to) {
        int at = matchAt(runs[0], text, from, to);
        if (runs.length == 1) {
            return at == to;
        }
        for (int i = 1; i < runs.length - 1 && at >= 0; i++) {
            at = find(runs[i], text, at, to);
        }
        Run last = runs[runs.length - 1];
        int start = to;
        for (int i = 0; i < last.characters() && start > at && at >= 0; i++) {
            start = Utf8.previous(text, start);
        }
        return at >= 0 && matchAt(last, text, start, to) == to;
    }

    /// Where the leftmost match of the run ends, or -1.
    private int find(Run run, byte[] text, int from, int to) {
        if (run.plain()) {
            int start = TextSearch.indexOf(text, from, to, run.bytes());
            return start < 0 ? start : start + run.bytes().length;
        }
        int end = matchAt(run, text, from, to);
        for (int start = from + 1; end < 0 && start < to; start++) {
            end = Utf8.isContinuation(text[start]) ? -1 : matchAt(run, text, start, to);
        }
        return end;
    }

    /// Where the run ends if it matches at `from`, or -1.
    private int matchAt(Run run, byte[] text, int from, int to) {
        int at = from;
        for (byte wanted : run.bytes()) {
            if (at == to) {
                return -1;
            }
            if (wanted == ANY_CHARACTER) {
                at += Utf8.sequenceLength(text[at]);
            } else if (wanted == (ignoresCase ? TextFunctions.lower(text[at]) : text[at])) {
                at++;
            } else {
                return -1;
            }
        }
        return at;
    }
}
