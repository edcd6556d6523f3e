package dev.mart.server.copy;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.Utf8;

/// Splits one line at a time into fields. Field `i` is `bytes()[start(i)]` up to `bytes()[end(i)]`, freed of quotes
/// and escapes. Fields beyond those expected are counted but not kept.
final class Fields {
    private static final long LINE_FEEDS = Words.repeat('\n');
    private static final long CARRIAGE_RETURNS = Words.repeat('\r');

    private final CopyFormat format;
    private final long delimiters;
    private final long shields;
    private final int[] starts;
    private final int[] ends;
    private final boolean[] nulls;
    private byte[] unescaped = new byte[0];
    private byte[] bytes = unescaped;
    private int count;

    Fields(CopyFormat format, int expected) {
        this.format = format;
        delimiters = Words.repeat(format.delimiter());
        shields = Words.repeat(format.shield());
        starts = new int[expected];
        ends = new int[expected];
        nulls = new boolean[expected];
    }

    int count() {
        return count;
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    boolean isNull(int field) {
        return nulls[field];
    }

    /// Splits the line at `from` in place and returns the index of its CR or LF, if it is plain: ASCII, with no
    /// quote or escape. For any other line, and one that ends in the last few bytes, returns -1.
    int splitPlain(byte[] source, int from, int to) {
        bytes = source;
        count = 0;
        int start = from;
        for (int at = from; at <= to - Long.BYTES; at += Long.BYTES) {
            long word = Words.at(source, at);
            long stops = Words.matches(word, LINE_FEEDS)
                    | Words.matches(word, CARRIAGE_RETURNS)
                    | Words.matches(word, shields)
                    | Words.matches(word, 0)
                    | (word & Words.HIGH_BITS);
            long beforeFirstStop = (stops & -stops) - 1;
            for (long marks = Words.matches(word, delimiters) & beforeFirstStop; marks != 0; marks &= marks - 1) {
                int end = at + Words.first(marks);
                addUnquoted(start, end);
                start = end + 1;
            }
            if (stops != 0) {
                int end = at + Words.first(stops);
                addUnquoted(start, end);
                return Lines.isNewline(source[end]) ? end : -1;
            }
        }
        return -1;
    }

    /// Splits any line of valid UTF-8, given without its newline.
    void split(byte[] line, int from, int to) {
        if (unescaped.length < to - from) {
            unescaped = new byte[Math.max(to - from, Math.min(2 * unescaped.length, Lines.MAX_BYTES))];
        }
        bytes = unescaped;
        count = 0;
        if (format.csv()) {
            splitCsv(line, from, to);
        } else {
            splitText(line, from, to);
        }
    }

    private void splitCsv(byte[] line, int from, int to) {
        byte delimiter = format.delimiter();
        byte quote = format.quote();
        byte escape = format.escape();
        int size = 0;
        for (int at = from; at <= to; at++) {
            int start = size;
            boolean hadQuote = false;
            boolean quoted = false;
            for (; at < to && (quoted || line[at] != delimiter); at++) {
                if (quoted && line[at] == escape && at + 1 < to && (line[at + 1] == escape || line[at + 1] == quote)) {
                    bytes[size++] = line[++at];
                } else if (line[at] == quote) {
                    quoted = !quoted;
                    hadQuote = true;
                } else {
                    bytes[size++] = line[at];
                }
            }
            if (quoted) {
                throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "unterminated CSV quoted field");
            }
            if (hadQuote) {
                add(
                        start,
                        size,
                        format.isNullText(bytes, start, size)
                                && format.forceNull().get(count));
            } else {
                addUnquoted(start, size);
            }
        }
    }

    private void splitText(byte[] line, int from, int to) {
        byte delimiter = format.delimiter();
        int size = 0;
        for (int at = from; at <= to; at++) {
            int rawStart = at;
            int start = size;
            boolean hadEscape = false;
            while (at < to && line[at] != delimiter) {
                if (line[at] != '\\') {
                    bytes[size++] = line[at++];
                } else if (++at < to) {
                    at = unescape(line, at, to, size++);
                    hadEscape = true;
                }
            }
            boolean isNull = format.isNullText(line, rawStart, at);
            if (hadEscape && !isNull) {
                Utf8.validate(bytes, start, size);
            }
            add(start, size, isNull);
        }
    }

    /// Stores the byte that the escape after a backslash stands for, and returns where the escape ends.
    private int unescape(byte[] line, int from, int to, int target) {
        boolean hex = line[from] == 'x';
        int radix = hex ? 16 : 8;
        int firstDigit = hex ? from + 1 : from;
        int at = firstDigit;
        int value = 0;
        while (at < Math.min(from + 3, to) && line[at] > 0 && Character.digit(line[at], radix) >= 0) {
            value = value * radix + Character.digit(line[at++], radix);
        }
        if (at > firstDigit) {
            bytes[target] = (byte) value;
            return at;
        }
        int control = CopyWriter.CONTROL_LETTERS.indexOf(line[from]);
        bytes[target] = control < 0 ? line[from] : (byte) ('\b' + control);
        return from + 1;
    }

    private void addUnquoted(int start, int end) {
        add(
                start,
                end,
                format.isNullText(bytes, start, end) && !format.forceNotNull().get(count));
    }

    private void add(int start, int end, boolean isNull) {
        if (count < starts.length) {
            starts[count] = start;
            ends[count] = end;
            nulls[count] = isNull;
        }
        count++;
    }
}
