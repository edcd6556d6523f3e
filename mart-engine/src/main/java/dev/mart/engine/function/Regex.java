package dev.mart.engine.function;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A compiled regular expression. RE2/J runs it, in time that is linear in the text. As in PostgreSQL, a match is the
/// longest at the leftmost place, or the shortest if the first quantifier is lazy.
final class Regex {
    private static final Cache<List<String>, Regex> RECENT =
            CacheBuilder.newBuilder().maximumSize(64).build();
    private static final int MAX_PATTERN_LENGTH = 100_000;

    /// What the letters of a flags argument, or of a leading `(?xyz)`, ask for. A later letter overrides.
    record Flags(boolean ignoresCase, boolean stopsAtLines, boolean anchorsAtLines, boolean expanded, boolean literal) {
        static Flags of(String letters) {
            letters.codePoints()
                    .filter(letter -> "cginmpqstwx".indexOf(letter) < 0)
                    .findFirst()
                    .ifPresent(letter -> {
                        throw letter == 'b' || letter == 'e'
                                ? SqlError.unsupported("basic or extended regular expression syntax")
                                : SqlError.of(
                                        SqlState.INVALID_PARAMETER_VALUE,
                                        "invalid regular expression option: \"%s\"",
                                        Character.toString(letter));
                    });
            return new Flags(
                    isOn(letters, "i", "c"),
                    isOn(letters, "nmp", "sw"),
                    isOn(letters, "nmw", "sp"),
                    isOn(letters, "x", "t"),
                    letters.contains("q"));
        }

        private static boolean isOn(String letters, String on, String off) {
            return CharMatcher.anyOf(on).lastIndexIn(letters)
                    > CharMatcher.anyOf(off).lastIndexIn(letters);
        }
    }

    /// The place of a match or of one of its groups, in `char`s.
    record Span(int start, int end) {
        String in(String text) {
            return text.substring(start, end);
        }
    }

    private final Pattern finder;
    /// For an expression that prefers the shortest match, shares that match out among the groups.
    private final @Nullable Pattern divider;

    private Regex(RegexTranslator.Translation translation) {
        boolean lazy = Boolean.TRUE.equals(translation.lazy());
        finder = lazy
                ? Pattern.compile(translation.tightest())
                : Pattern.compile(translation.exact(), Pattern.LONGEST_MATCH);
        divider = lazy ? Pattern.compile(translation.exact()) : null;
    }

    static Regex of(String pattern, String flags) {
        List<String> key = List.of(pattern, flags);
        Regex regex = RECENT.getIfPresent(key);
        if (regex == null) {
            regex = compile(pattern, flags);
            RECENT.put(key, regex);
        }
        return regex;
    }

    private static Regex compile(String pattern, String flags) {
        if (pattern.length() > MAX_PATTERN_LENGTH) {
            throw RegexTranslator.invalid("regular expression is too complex");
        }
        Matcher prefix = Pattern.compile(
                        flags.contains("q") ? "()()" : "(\\*\\*\\*=)|(?:\\*\\*\\*:)?(?:\\(\\?([a-z]+)\\))?")
                .matcher(pattern);
        checkState(prefix.lookingAt(), "the prefix may be empty");
        String embedded = prefix.group(1) != null ? "q" : Strings.nullToEmpty(prefix.group(2));
        try {
            return new Regex(RegexTranslator.translate(pattern.substring(prefix.end()), Flags.of(flags + embedded)));
        } catch (com.google.re2j.PatternSyntaxException refused) {
            throw RegexTranslator.invalid(refused.getDescription()).causedBy(refused);
        }
    }

    /// The matches that do not overlap, from the place `from` on.
    Matches matches(String text, int from) {
        return new Matches(text, from);
    }

    final class Matches {
        private final String text;
        private final Matcher matcher;
        private int from;

        private Matches(String text, int from) {
            this.text = text;
            this.matcher = finder.matcher(text);
            this.from = from;
        }

        boolean next() {
            if (from > text.length() || !matcher.find(from)) {
                return false;
            }
            from = matcher.end();
            if (matcher.start() == from) {
                from += from < text.length() ? Character.charCount(text.codePointAt(from)) : 1;
            }
            return true;
        }

        Span whole() {
            return new Span(matcher.start(), matcher.end());
        }

        /// The whole match, if the expression has no groups.
        Optional<Span> firstGroup() {
            return group(Math.min(finder.groupCount(), 1));
        }

        /// Every group, or else the whole match if the expression has none.
        List<Optional<Span>> groups() {
            return IntStream.rangeClosed(Math.min(finder.groupCount(), 1), finder.groupCount())
                    .mapToObj(this::group)
                    .toList();
        }

        /// Group 0 is the whole match.
        Optional<Span> group(int group) {
            if (group > finder.groupCount()) {
                return Optional.empty();
            }
            Matcher parts = divider == null ? null : divider.matcher(matcher.group());
            return parts != null && parts.matches() ? span(parts, group, matcher.start()) : span(matcher, group, 0);
        }

        private static Optional<Span> span(Matcher found, int group, int offset) {
            return found.start(group) < 0
                    ? Optional.empty()
                    : Optional.of(new Span(offset + found.start(group), offset + found.end(group)));
        }
    }
}
