package dev.mart.server.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Gives the values of identifiers and strings from the way they were written.
final class Quoting {
    /// PostgreSQL cuts longer names.
    private static final int MAX_NAME_BYTES = 63;

    private static final Pattern UNICODE_ESCAPE =
            Pattern.compile("\\\\(?:(\\\\)|(\\p{XDigit}{4})|\\+(\\p{XDigit}{6}))?");
    private static final Pattern BACKSLASH_ESCAPE = Pattern.compile(
            "\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|(.))", Pattern.DOTALL);

    private Quoting() {}

    static String identifier(String image) {
        if (!image.endsWith("\"")) {
            return truncate(Ascii.toLowerCase(image));
        }
        String name =
                image.substring(image.indexOf('"') + 1, image.length() - 1).replace("\"\"", "\"");
        if (name.isEmpty()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "zero-length delimited identifier at or near \"%s\"", image);
        }
        return truncate(image.charAt(0) == '"' ? name : unescapeUnicode(name));
    }

    static String string(String image) {
        return switch (image.charAt(0)) {
            case '$' -> {
                int tag = image.indexOf('$', 1) + 1;
                yield image.substring(tag, image.length() - tag);
            }
            case 'e', 'E' -> unescapeBackslashes(body(image, true));
            case 'u', 'U' -> unescapeUnicode(body(image, false));
            default -> body(image, false);
        };
    }

    /// What is inside the quotes, over all the lines that the string continues on.
    private static String body(String image, boolean backslashes) {
        StringBuilder body = new StringBuilder(image.length());
        int at = image.indexOf('\'') + 1;
        while (at < image.length() - 1) {
            char c = image.charAt(at++);
            if (c == '\\' && backslashes) {
                body.append(c).append(image.charAt(at++));
            } else if (c != '\'') {
                body.append(c);
            } else if (image.charAt(at) == '\'') {
                body.append(image.charAt(at++));
            } else {
                at = afterGap(image, at);
            }
        }
        return body.toString();
    }

    private static int afterGap(String image, int from) {
        boolean comment = false;
        int at = from;
        for (; comment || image.charAt(at) != '\''; at++) {
            char c = image.charAt(at);
            comment = c == '-' || (comment && c != '\n' && c != '\r');
        }
        return at + 1;
    }

    /// Octal and hexadecimal escapes give bytes, which together must be UTF-8.
    private static String unescapeBackslashes(String body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        StringBuilder text = new StringBuilder();
        Matcher escape = BACKSLASH_ESCAPE.matcher(body);
        int done = 0;
        for (; escape.find(); done = escape.end()) {
            text.append(body, done, escape.start());
            if (escape.group(1) != null || escape.group(2) != null) {
                bytes.writeBytes(checkSurrogates(text.toString()).getBytes(UTF_8));
                text.setLength(0);
                bytes.write(
                        escape.group(1) != null
                                ? Integer.parseInt(escape.group(1), 8)
                                : Integer.parseInt(escape.group(2), 16));
            } else if (escape.group(5) == null) {
                text.append(character(escape.group().substring(2)));
            } else {
                text.append(
                        switch (escape.group(5)) {
                            case "b" -> "\b";
                            case "f" -> "\f";
                            case "n" -> "\n";
                            case "r" -> "\r";
                            case "t" -> "\t";
                            case "u", "U" ->
                                throw SqlError.of(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid Unicode escape");
                            case String other -> other;
                        });
            }
        }
        bytes.writeBytes(checkSurrogates(text.append(body, done, body.length()).toString())
                .getBytes(UTF_8));
        String value = bytes.toString(UTF_8);
        if (!Arrays.equals(value.getBytes(UTF_8), bytes.toByteArray()) || value.indexOf(0) >= 0) {
            throw SqlError.of(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"UTF8\"");
        }
        return value;
    }

    private static String unescapeUnicode(String body) {
        return checkSurrogates(UNICODE_ESCAPE.matcher(body).replaceAll(escape -> {
            if (escape.group().length() == 1) {
                throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape");
            }
            return Matcher.quoteReplacement(
                    escape.group(1) != null ? "\\" : character(escape.group().substring(1)));
        }));
    }

    private static String character(String hexadecimal) {
        long code = Long.parseLong(hexadecimal, 16);
        if (code == 0 || code > Character.MAX_CODE_POINT) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode escape value");
        }
        return Character.toString((int) code);
    }

    private static String checkSurrogates(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair");
        }
        return text;
    }

    private static String truncate(String name) {
        if (name.length() * 3 <= MAX_NAME_BYTES) {
            return name;
        }
        CharBuffer characters = CharBuffer.wrap(name);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(MAX_NAME_BYTES), true);
        return name.substring(0, characters.position());
    }
}
