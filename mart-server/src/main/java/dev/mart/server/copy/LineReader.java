package dev.mart.server.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.Utf8;
import dev.mart.server.copy.Lines.Newline;
import org.jspecify.annotations.Nullable;

/// Walks the lines of one chunk by PostgreSQL's rules, leaving each in [Fields].
final class LineReader {
    private static final int MAX_QUOTED_BYTES = 100;

    private final CopyFormat format;
    private final Fields fields;
    private final byte[] chunk;
    private final int size;
    private final Newline newline;
    private final boolean isFirstChunk;
    private int position;
    private int lineNumber;
    private boolean sawEndMarker;

    /// The current line as UTF-8; empty before the first, and null while the next is being found and checked.
    private byte @Nullable [] line;

    private int lineStart;
    private int lineEnd;
    private boolean isSplit;

    LineReader(CopyFormat format, Fields fields, Chunker.Chunk chunk) {
        this.format = format;
        this.fields = fields;
        this.chunk = chunk.bytes();
        size = chunk.size();
        newline = chunk.newline();
        isFirstChunk = chunk.number() == 0;
        line = this.chunk;
    }

    /// Moves to the next line, if there is one.
    boolean advance() {
        if (position == size || sawEndMarker) {
            return false;
        }
        lineNumber++;
        line = null;
        int start = position;
        int end = chunk[start] == '\\' ? -1 : fields.splitPlain(chunk, start, size);
        isSplit = end >= 0;
        if (isSplit) {
            passNewline(start, end);
            setLine(chunk, start, end);
            return true;
        }
        end = findEnd(start);
        if (format.encoding() == Encoding.UTF8) {
            Utf8.validate(chunk, start, end);
            setLine(chunk, start, end);
        } else {
            byte[] converted = format.encoding().toUtf8(chunk, start, end);
            Utf8.validate(converted, 0, converted.length);
            setLine(converted, 0, converted.length);
        }
        return !sawEndMarker || end > start;
    }

    /// The fields of the current line.
    Fields split() {
        if (!isSplit) {
            fields.split(requireNonNull(line), lineStart, lineEnd);
        }
        return fields;
    }

    /// The lines read so far, counting those within quotes.
    int lineNumber() {
        return lineNumber;
    }

    boolean sawEndMarker() {
        return sawEndMarker;
    }

    /// What an error's context says of the current line, after its number.
    String quoteLine() {
        return line == null ? "" : quote(line, lineStart, lineEnd);
    }

    static String quote(byte[] utf8, int from, int to) {
        int end = Math.min(to, from + MAX_QUOTED_BYTES);
        while (end < to && Utf8.isContinuation(utf8[end])) {
            end--;
        }
        return ": \"" + new String(utf8, from, end - from, UTF_8) + (end < to ? "...\"" : "\"");
    }

    private void setLine(byte[] bytes, int start, int end) {
        line = bytes;
        lineStart = start;
        lineEnd = end;
    }

    private int findEnd(int start) {
        int end = format.csv() && isCsvEndMarker(start) ? start : Lines.end(format, chunk, start, size);
        if (Lines.isEndMarker(chunk, end, size)) {
            checkEndMarker(end + 2);
            sawEndMarker = true;
            return end;
        }
        if (format.csv() && end - start <= Lines.MAX_BYTES) {
            // On the first line PostgreSQL does not know yet how lines end, and counts as if by CR.
            boolean byLineFeed = newline == Newline.LF && !(isFirstChunk && start == 0);
            lineNumber += Words.count(chunk, start, end, (byte) (byLineFeed ? '\n' : '\r'));
        }
        passNewline(start, end);
        return end;
    }

    /// In CSV, `\.` is data unless it is alone on its line.
    private boolean isCsvEndMarker(int start) {
        int last = start + 1 + newline.length();
        return Lines.isEndMarker(chunk, start, size)
                && last < size
                && Lines.isNewline(chunk[last])
                && (newline != Newline.CRLF || chunk[last - 1] == '\r');
    }

    private void checkEndMarker(int after) {
        if (!newline.isAt(chunk, after, size)) {
            int last = newline == Newline.CRLF && after < size && chunk[after] == '\r' ? after + 1 : after;
            throw SqlError.of(
                    SqlState.BAD_COPY_FILE_FORMAT,
                    "end-of-copy marker %s",
                    last < size && Lines.isNewline(chunk[last]) ? "does not match previous newline style" : "corrupt");
        }
    }

    private void passNewline(int start, int end) {
        if (end - start > Lines.MAX_BYTES) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "line is longer than %d MB", Lines.MAX_BYTES >> 20)
                    .hint(format.csv() ? "A quote on this line may never be closed." : null);
        }
        if (end < size && !newline.isAt(chunk, end, size)) {
            throw strayNewline(chunk[end] == '\r');
        }
        position = Math.min(size, end + newline.length());
    }

    private SqlError strayNewline(boolean carriageReturn) {
        String what = carriageReturn ? "carriage return" : "newline";
        String remedy = format.csv() ? "quoted CSV field" : carriageReturn ? "\"\\r\"" : "\"\\n\"";
        return SqlError.of(
                        SqlState.BAD_COPY_FILE_FORMAT,
                        "%s %s found in data",
                        format.csv() ? "unquoted" : "literal",
                        what)
                .hint("Use " + remedy + " to represent " + what + ".");
    }
}
