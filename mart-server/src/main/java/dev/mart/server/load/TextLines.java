package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.io.Reader;

/// Walks the lines of a text without making a string of each. A line is `chars()[start()]` up to `chars()[end()]`.
final class TextLines {
    private final Reader text;
    private char[] chars = new char[64 << 10];
    private int filled;
    private int start;
    private int end = -1;
    private long number;
    private boolean afterReturn;

    TextLines(Reader text) {
        this.text = text;
    }

    /// Moves to the next line, if there is one. Lines end in LF, CRLF or CR.
    boolean advance() throws IOException {
        start = Math.min(end + 1, filled);
        end = start;
        if (afterReturn && hasCharAtEnd() && chars[end] == '\n') {
            start = ++end;
        }
        number++;
        while (hasCharAtEnd() && chars[end] != '\n' && chars[end] != '\r') {
            end++;
        }
        afterReturn = end < filled && chars[end] == '\r';
        return start < filled;
    }

    private boolean hasCharAtEnd() throws IOException {
        return end < filled || readMore();
    }

    private boolean readMore() throws IOException {
        if (end - start > Row.MAX_BYTES) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED, "line %d is longer than %d MB", number, Row.MAX_BYTES >> 20);
        }
        if (filled == chars.length) {
            char[] target = start == 0 ? new char[2 * filled] : chars;
            System.arraycopy(chars, start, target, 0, filled - start);
            chars = target;
            filled -= start;
            end -= start;
            start = 0;
        }
        filled += Math.max(text.read(chars, filled, chars.length - filled), 0);
        return end < filled;
    }

    char[] chars() {
        return chars;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    long number() {
        return number;
    }
}
