package dev.mart.server.copy;

/// Finds where lines end.
final class Lines {
    /// The longest line, without its newline.
    static final int MAX_BYTES = 16 << 20;

    /// How lines end. The first line decides for all.
    enum Newline {
        LF,
        CR,
        CRLF;

        int length() {
            return this == CRLF ? 2 : 1;
        }

        byte lastByte() {
            return (byte) (this == CR ? '\r' : '\n');
        }

        boolean isAt(byte[] bytes, int at, int to) {
            return at + length() <= to && bytes[at + length() - 1] == lastByte() && (this != CRLF || bytes[at] == '\r');
        }
    }

    private Lines() {}

    static boolean isNewline(byte value) {
        return value == '\n' || value == '\r';
    }

    static boolean isEndMarker(byte[] bytes, int at, int to) {
        return at + 1 < to && bytes[at] == '\\' && bytes[at + 1] == '.';
    }

    /// Where the line that starts at `from` stops: at a CR or LF that is not data, in the text format at `\.`, or
    /// else at `to`.
    static int end(CopyFormat format, byte[] bytes, int from, int to) {
        return format.csv() ? csvEnd(bytes, from, to, format.quote(), format.escape()) : textEnd(bytes, from, to);
    }

    private static int csvEnd(byte[] bytes, int from, int to, byte quote, byte escape) {
        boolean quoted = false;
        for (int at = from; at < to; at++) {
            byte next = bytes[at];
            if (next == quote) {
                quoted = !quoted;
            } else if (!quoted) {
                if (isNewline(next)) {
                    return at;
                }
            } else if (next == escape) {
                at++;
            }
        }
        return to;
    }

    private static int textEnd(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (isNewline(bytes[at]) || isEndMarker(bytes, at, to)) {
                return at;
            }
            if (bytes[at] == '\\') {
                at++;
            }
        }
        return to;
    }
}
