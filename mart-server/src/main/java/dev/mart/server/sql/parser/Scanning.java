package dev.mart.server.sql.parser;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.util.List;

/// The lexical rules that regular expressions cannot state. Each is run on a token that has just been matched.
final class Scanning {
    private static final CharMatcher NOT_IN_SQL_OPERATORS = CharMatcher.anyOf("~!@#%^&|`?");
    private static final CharMatcher SIGNS = CharMatcher.anyOf("+-");

    private Scanning() {}

    /// The text ended inside `token`, whose image is only its opening.
    static final class Unterminated extends RuntimeException {
        final transient Token token;

        Unterminated(String what, Token token) {
            super(what);
            this.token = token;
        }
    }

    /// Comments nest.
    static void finishComment(Token opening, SimpleCharStream in) {
        char previous = 0;
        for (int depth = 1; depth > 0; ) {
            char next = read(in, "/* comment", opening);
            int change = previous == '/' && next == '*' ? 1 : previous == '*' && next == '/' ? -1 : 0;
            depth += change;
            previous = change == 0 ? next : 0;
        }
    }

    static void finishDollarString(Token opening, SimpleCharStream in) {
        String tag = opening.image;
        StringBuilder image = new StringBuilder(tag);
        for (int matched = 0; matched < tag.length(); ) {
            char next = read(in, "dollar-quoted string", opening);
            image.append(next);
            matched = next == tag.charAt(matched) ? matched + 1 : next == '$' ? 1 : 0;
        }
        opening.image = image.toString();
    }

    /// An operator ends before a comment. It also gives up its last signs, so that `a=-1` compares `a` with -1,
    /// unless it has a character that no operator of standard SQL has.
    static void trimOperator(Token token, SimpleCharStream in) {
        String symbol = token.image;
        for (String comment : List.of("--", "/*")) {
            int start = symbol.indexOf(comment);
            symbol = start < 0 ? symbol : symbol.substring(0, start);
        }
        if (NOT_IN_SQL_OPERATORS.matchesNoneOf(symbol)) {
            symbol = symbol.charAt(0) + SIGNS.trimTrailingFrom(symbol.substring(1));
        }
        in.backup(token.image.length() - symbol.length());
        token.image = symbol;
        token.kind = switch (symbol) {
            case "=" -> GeneratedParserConstants.EQ;
            case "=>" -> GeneratedParserConstants.ARROW;
            case "+" -> GeneratedParserConstants.PLUS;
            case "-" -> GeneratedParserConstants.MINUS;
            case "*" -> GeneratedParserConstants.STAR;
            default -> GeneratedParserConstants.SYMBOLS;
        };
    }

    private static char read(SimpleCharStream in, String what, Token opening) {
        try {
            return in.readChar();
        } catch (IOException _) {
            throw new Unterminated(what, opening);
        }
    }
}
