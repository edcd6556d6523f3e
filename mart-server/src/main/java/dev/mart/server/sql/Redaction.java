package dev.mart.server.sql;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Keeps passwords out of the SQL text that is shown or kept. It goes by words, not by syntax, so that it also
/// covers a mistyped statement.
public final class Redaction {
    private static final List<Pattern> WORDS_BEFORE_PASSWORD = Stream.of(
                    "create|alter", "role|user|group|import", "password|jdbc")
            .map(words -> Pattern.compile("\\b(?:" + words + ")\\b", Pattern.CASE_INSENSITIVE))
            .toList();

    private Redaction() {}

    public static boolean mayHoldPassword(String sql) {
        return secretStart(sql) >= 0;
    }

    /// The text up to where a password may begin.
    public static String of(String sql) {
        int start = secretStart(sql);
        return start < 0 ? sql : sql.substring(0, start) + " <hidden>";
    }

    private static int secretStart(String sql) {
        int from = 0;
        for (Pattern word : WORDS_BEFORE_PASSWORD) {
            Matcher matcher = word.matcher(sql);
            if (!matcher.find(from)) {
                return -1;
            }
            from = matcher.end();
        }
        return from;
    }
}
