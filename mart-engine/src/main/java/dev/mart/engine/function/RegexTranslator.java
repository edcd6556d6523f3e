package dev.mart.engine.function;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Rewrites one of PostgreSQL's advanced regular expressions in RE2's syntax. It refuses what RE2 cannot do in linear
/// time. It folds case itself, because under the C locale only ASCII letters have case.
final class RegexTranslator {
    private static final int MAX_REPEATS = 255;
    /// RE2 copies an atom for each of its repeats, so nested bounds multiply.
    private static final int MAX_EXPANDED_ATOMS = 20_000;
    private static final Pattern QUANTIFIER =
            Pattern.compile("(?<plain>[*+?]|\\{(?<least>\\d{1,9})(?<comma>,(?<most>\\d{1,9})?)?\\})(?<lazy>\\?)?");
    private static final Pattern CHARACTER_ESCAPE =
            Pattern.compile("u\\p{XDigit}{4}|U\\p{XDigit}{8}|x\\p{XDigit}{1,8}|0[0-7]{0,2}|[1-3][0-7]{2}|c.");
    private static final Pattern NAMED_CLASS = Pattern.compile(
            "\\[:(?:alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):\\]");
    private static final Pattern WORD_ATOM = Pattern.compile("\\w|\\\\[wd]|\\[(?:\\w(?:-\\w)?)++\\]");
    private static final Pattern WORD_AHEAD = Pattern.compile("(?:" + WORD_ATOM + ")(?![*?{])");
    private static final Pattern IGNORED = Pattern.compile("(?:\\s++|#[^\\n]*+)++");

    /// `tightest` is `exact` with every quantifier lazy. `lazy` tells whether the expression prefers the shortest
    /// match, and is null if it has no preference.
    record Translation(
            String exact, String tightest, @Nullable Boolean lazy, long atoms) {
        static Translation of(String text) {
            return new Translation(text, text, null, 1);
        }
    }

    private final String pattern;
    private final Regex.Flags flags;
    private int at;
    private boolean afterWordCharacter;

    private RegexTranslator(String pattern, Regex.Flags flags) {
        this.pattern = pattern;
        this.flags = flags;
    }

    static Translation translate(String pattern, Regex.Flags flags) {
        RegexTranslator translator = new RegexTranslator(pattern, flags);
        if (flags.literal()) {
            return sequence(pattern.codePoints().mapToObj(translator::literal).toList(), "");
        }
        Translation whole = translator.alternatives();
        if (translator.at < pattern.length()) {
            throw invalid("parentheses () not balanced");
        }
        return whole;
    }

    static SqlError invalid(String problem) {
        return SqlError.of(SqlState.INVALID_REGULAR_EXPRESSION, "invalid regular expression: %s", problem);
    }

    private Translation alternatives() {
        List<Translation> branches = new ArrayList<>();
        do {
            List<Translation> pieces = new ArrayList<>();
            for (skipIgnored(); at < pattern.length() && !isAt("|") && !isAt(")"); skipIgnored()) {
                pieces.add(piece());
            }
            branches.add(sequence(pieces, ""));
            afterWordCharacter = false;
        } while (take("|"));
        Translation either = sequence(branches, "|");
        return branches.size() == 1
                ? either
                : new Translation(either.exact(), either.tightest(), false, either.atoms());
    }

    private static Translation sequence(List<Translation> parts, String separator) {
        return bounded(new Translation(
                parts.stream().map(Translation::exact).collect(joining(separator)),
                parts.stream().map(Translation::tightest).collect(joining(separator)),
                parts.stream()
                        .map(Translation::lazy)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                parts.stream().mapToLong(Translation::atoms).sum()));
    }

    private static Translation bounded(Translation part) {
        if (part.atoms() > MAX_EXPANDED_ATOMS) {
            throw invalid("regular expression is too complex");
        }
        return part;
    }

    private Translation piece() {
        String anchor = anchor();
        if (anchor != null) {
            return Translation.of(anchor);
        }
        if (look(QUANTIFIER) != null) {
            throw invalid("quantifier operand invalid");
        }
        boolean word = look(WORD_ATOM) != null;
        Translation atom = atom();
        skipIgnored();
        Matcher quantifier = take(QUANTIFIER);
        afterWordCharacter =
                word && (quantifier == null || quantifier.group("plain").equals("+"));
        return quantifier == null ? atom : quantified(atom, quantifier);
    }

    private static Translation quantified(Translation atom, Matcher quantifier) {
        int least = quantifier.group("least") == null ? 1 : Integer.parseInt(quantifier.group("least"));
        int most = quantifier.group("most") == null ? least : Integer.parseInt(quantifier.group("most"));
        if (most < least || most > MAX_REPEATS) {
            throw invalid("invalid repetition count(s)");
        }
        boolean lazy = quantifier.group("lazy") != null;
        boolean fixed = quantifier.group("least") != null && quantifier.group("comma") == null;
        // {1,1}? is how an expression asks a whole group to match as little as it can.
        String exact =
                lazy && quantifier.group("plain").equals("{1,1}") ? atom.tightest() : atom.exact() + quantifier.group();
        return bounded(new Translation(
                exact,
                atom.tightest() + quantifier.group("plain") + "?",
                fixed ? atom.lazy() : Boolean.valueOf(lazy),
                atom.atoms() * Math.max(most, 1)));
    }

    private @Nullable String anchor() {
        // RE2 knows only of a word's edge, which is its start or end if a word character is on the right side of it.
        boolean wordStart = take("\\m") || take("[[:<:]]");
        if (wordStart || take("\\M") || take("[[:>:]]")) {
            if (wordStart ? look(WORD_AHEAD) == null : !afterWordCharacter) {
                throw unsupported("\\m or \\M that is not beside a word character")
                        .hint("Use \\y.");
            }
            return "\\b";
        }
        String lines = flags.anchorsAtLines() ? "(?m:" : "(?:";
        if (isAt("^") || isAt("$")) {
            return lines + pattern.charAt(at++) + ")";
        }
        return take("\\A") ? "\\A" : take("\\Z") ? "\\z" : take("\\y") ? "\\b" : take("\\Y") ? "\\B" : null;
    }

    private Translation atom() {
        if (isAt("(?=") || isAt("(?!") || isAt("(?<=") || isAt("(?<!")) {
            throw unsupported("lookahead or lookbehind");
        }
        if (isAt("(")) {
            String opening = isAt("(?:") ? "(?:" : "(";
            at += opening.length();
            Translation inner = alternatives();
            if (!take(")")) {
                throw invalid("parentheses () not balanced");
            }
            return new Translation(
                    opening + inner.exact() + ")", opening + inner.tightest() + ")", inner.lazy(), inner.atoms() + 1);
        }
        if (take("[")) {
            return Translation.of(bracket());
        }
        if (take(".")) {
            return Translation.of(flags.stopsAtLines() ? "." : "(?s:.)");
        }
        if (isAt("{") && at + 1 < pattern.length() && Character.isDigit(pattern.charAt(at + 1))) {
            throw invalid(pattern.indexOf('}', at) < 0 ? "braces {} not balanced" : "invalid repetition count(s)");
        }
        String shorthand = shorthand();
        return shorthand == null ? literal(character()) : Translation.of("[" + shorthand + "]");
    }

    private Translation literal(int character) {
        return Translation.of("[" + range(character, character) + "]");
    }

    private String bracket() {
        StringBuilder members = new StringBuilder(take("^") ? flags.stopsAtLines() ? "[^\\n" : "[^" : "[");
        do {
            if (at == pattern.length()) {
                throw invalid("brackets [] not balanced");
            }
            members.append(member());
        } while (!take("]"));
        return members + "]";
    }

    private String member() {
        Matcher named = take(NAMED_CLASS);
        if (named != null) {
            return flags.ignoresCase() ? named.group().replaceFirst("lower|upper", "alpha") : named.group();
        }
        if (isAt("[:")) {
            throw invalid("invalid character class");
        }
        if (isAt("[.") || isAt("[=")) {
            throw unsupported("a collating element");
        }
        String shorthand = shorthand();
        if (shorthand != null) {
            return shorthand;
        }
        int first = character();
        int last = !isAt("-]") && at + 1 < pattern.length() && take("-") ? character() : first;
        if (last < first) {
            throw invalid("invalid character range");
        }
        return range(first, last);
    }

    private String range(int first, int last) {
        StringBuilder ranges = new StringBuilder("\\x{%x}-\\x{%x}".formatted(first, last));
        for (int letter = Math.max(first, 'A'); flags.ignoresCase() && letter <= Math.min(last, 'z'); letter++) {
            if (Character.isLetter(letter)) {
                ranges.append((char) (letter ^ ('a' - 'A')));
            }
        }
        return ranges.toString();
    }

    private @Nullable String shorthand() {
        for (String name : List.of("\\d", "\\D", "\\w", "\\W")) {
            if (take(name)) {
                return name;
            }
        }
        return take("\\s") ? "[:space:]" : take("\\S") ? "[:^space:]" : null;
    }

    private int character() {
        boolean escaped = take("\\");
        Matcher code = escaped ? take(CHARACTER_ESCAPE) : null;
        if (code != null) {
            return coded(code.group());
        }
        if (at == pattern.length()) {
            throw invalid("invalid escape \\ sequence");
        }
        int character = pattern.codePointAt(at);
        at += Character.charCount(character);
        if (!escaped || character > Ascii.MAX || !Character.isLetterOrDigit(character)) {
            return character;
        }
        int control = "abBefnrtv".indexOf(character);
        if (control < 0) {
            throw Character.isDigit(character)
                    ? unsupported("a back reference")
                    : invalid("invalid escape \\ sequence");
        }
        return "\007\b\\\033\f\n\r\t\013".charAt(control);
    }

    private static int coded(String escape) {
        long code = escape.startsWith("c")
                ? escape.charAt(1) & 0x1F
                : Character.isDigit(escape.charAt(0))
                        ? Long.parseLong(escape, 8)
                        : Long.parseLong(escape.substring(1), 16);
        if (code > Character.MAX_CODE_POINT) {
            throw invalid("invalid escape \\ sequence");
        }
        return (int) code;
    }

    private void skipIgnored() {
        var _ = flags.expanded() ? take(IGNORED) : null;
        while (isAt("(?#") && pattern.indexOf(')', at) >= 0) {
            at = pattern.indexOf(')', at) + 1;
        }
    }

    private boolean isAt(String text) {
        return pattern.startsWith(text, at);
    }

    private boolean take(String text) {
        boolean found = isAt(text);
        at += found ? text.length() : 0;
        return found;
    }

    private @Nullable Matcher look(Pattern token) {
        Matcher matcher = token.matcher(pattern).region(at, pattern.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private @Nullable Matcher take(Pattern token) {
        Matcher matcher = look(token);
        at = matcher == null ? at : matcher.end();
        return matcher;
    }

    private static SqlError unsupported(String construct) {
        return SqlError.unsupported(construct + " in a regular expression");
    }
}
