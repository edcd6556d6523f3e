package dev.mart.engine.function;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Cuts the templates of `to_char` and its inverses into key words and literal characters.
final class Template {
    private static final int MAX_LENGTH = 10_000;

    /// A key word in capitals, as it was `written`, with its modifiers; or, if `key` is empty, one literal character.
    record Token(String key, String written, boolean quoted, String prefix, String suffix) {
        boolean isLiteral() {
            return key.isEmpty();
        }

        /// `text` in the case in which the key word was written: `MONTH`, `Month` or `month`.
        String cased(String text) {
            if (written.equals(key)) {
                return Ascii.toUpperCase(text);
            }
            return Ascii.isUpperCase(written.charAt(0)) && !text.isEmpty()
                    ? Ascii.toUpperCase(text.charAt(0)) + Ascii.toLowerCase(text.substring(1))
                    : Ascii.toLowerCase(text);
        }
    }

    private final Pattern token;

    /// `keys` are in capitals, separated by spaces, and each before those that it starts with. They are also known in
    /// small letters, and those in `capitalised` as they are given there.
    Template(String keys, String capitalised, String prefixes, String suffixes) {
        String spellings = (capitalised + " " + keys + " " + Ascii.toLowerCase(keys))
                .strip()
                .replace(".", "\\.")
                .replaceAll("\\s+", "|");
        token = Pattern.compile(
                "(?s)(?<prefix>%s)?(?<key>%s)(?<suffix>%s)?|\"(?<quoted>(?:[^\"\\\\]++|\\\\.?)*+)\"?|(?:\\\\(?=\"))?(?<literal>.)"
                        .formatted(prefixes, spellings, suffixes));
    }

    List<Token> parse(String template) {
        if (template.length() > MAX_LENGTH) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a template may have up to %s characters", MAX_LENGTH);
        }
        List<Token> tokens = new ArrayList<>();
        Matcher match = token.matcher(template);
        while (match.find()) {
            String key = match.group("key");
            if (key != null) {
                tokens.add(new Token(
                        Ascii.toUpperCase(key),
                        key,
                        false,
                        Ascii.toUpperCase(Strings.nullToEmpty(match.group("prefix"))),
                        Strings.nullToEmpty(match.group("suffix"))));
            } else {
                boolean quoted = match.group("quoted") != null;
                String text = quoted ? match.group("quoted").replaceAll("(?s)\\\\(.)", "$1") : match.group("literal");
                text.codePoints()
                        .forEach(character -> tokens.add(new Token("", Character.toString(character), quoted, "", "")));
            }
        }
        return tokens;
    }

    /// The `st`, `nd`, `rd` or `th` that follows a number.
    static String ordinalSuffix(String digits) {
        int last = digits.charAt(digits.length() - 1) - '0';
        boolean teen = digits.length() > 1 && digits.charAt(digits.length() - 2) == '1';
        return teen || last < 1 || last > 3 ? "th" : List.of("st", "nd", "rd").get(last - 1);
    }

    /// For numbers from 1 to 3999.
    static String roman(int number) {
        List<String> shapes = List.of("", "a", "aa", "aaa", "ab", "b", "ba", "baa", "baaa", "ac");
        StringBuilder numeral = new StringBuilder();
        for (int rest = number, place = 0; rest > 0; rest /= 10, place += 2) {
            for (char shape : Lists.charactersOf(shapes.get(rest % 10)).reverse()) {
                numeral.append("IVXLCDM".charAt(place + shape - 'a'));
            }
        }
        return numeral.reverse().toString();
    }
}
