package dev.mart.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One row of a file, with each cell as UTF-8. It is filled again and again, so that reading allocates nothing.
final class Row {
    /// As many as a sheet can have.
    static final int MAX_CELLS = 16_384;

    /// Half of COPY's limit, as escapes can double a value.
    static final int MAX_BYTES = 8 << 20;

    private static final byte NULL = 0;
    private static final byte TEXT = 1;
    private static final byte EXACT = 2;

    private byte[] bytes = new byte[256];
    private int size;
    private byte[] kinds = new byte[16];
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private int count;
    private long line;
    private @Nullable String fault;

    void clear(long newLine) {
        line = newLine;
        size = 0;
        count = 0;
        fault = null;
    }

    /// Makes the row at least this many cells long. New ones are NULL.
    void extend(int cells) {
        if (cells > kinds.length) {
            if (cells > MAX_CELLS) {
                throw tooLarge("has more than " + MAX_CELLS + " fields");
            }
            kinds = Arrays.copyOf(kinds, Math.min(2 * cells, MAX_CELLS));
            starts = Arrays.copyOf(starts, kinds.length);
            ends = Arrays.copyOf(ends, kinds.length);
        }
        while (count < cells) {
            kinds[count++] = NULL;
        }
    }

    /// Sets a cell to text that a person may have written.
    void setText(int cell, char[] chars, int from, int to) {
        reserve(to - from);
        byte[] target = bytes;
        int end = size;
        int seen = 0;
        for (int at = from; at < to; at++) {
            seen |= chars[at];
            target[end++] = (byte) chars[at];
        }
        if (seen <= Ascii.MAX) {
            finish(cell, end, TEXT);
        } else {
            setText(cell, new String(chars, from, to - from));
        }
    }

    void setText(int cell, String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        // What cannot be encoded comes out as a question mark.
        if (Bytes.contains(utf8, (byte) '?') && !new String(utf8, UTF_8).equals(text)) {
            refuse("a value has half of a surrogate pair");
        }
        setText(cell, utf8, utf8.length);
    }

    /// Sets a cell to the first `length` of the bytes.
    void setText(int cell, byte[] utf8, int length) {
        reserve(length);
        System.arraycopy(utf8, 0, bytes, size, length);
        finish(cell, size + length, TEXT);
    }

    /// Sets a cell to a value that its format typed, in SQL's spelling. So 1.234 is not a thousand and more.
    void setExact(int cell, CharSequence ascii) {
        reserve(ascii.length());
        for (int at = 0; at < ascii.length(); at++) {
            bytes[size + at] = (byte) ascii.charAt(at);
        }
        finish(cell, size + ascii.length(), EXACT);
    }

    void markExact(int cell) {
        kinds[cell] = EXACT;
    }

    void setNull(int cell) {
        extend(cell + 1);
        kinds[cell] = NULL;
    }

    /// Marks the row as one that cannot be loaded. The first reason stands.
    void refuse(String reason) {
        fault = fault == null ? reason : fault;
    }

    @Nullable
    String fault() {
        return fault;
    }

    long line() {
        return line;
    }

    int count() {
        return count;
    }

    /// The number of cells that hold something.
    int filled() {
        int filled = 0;
        for (int cell = 0; cell < count; cell++) {
            filled += isBlank(cell) ? 0 : 1;
        }
        return filled;
    }

    boolean isNull(int cell) {
        return cell >= count || kinds[cell] == NULL;
    }

    boolean isBlank(int cell) {
        return isNull(cell) || starts[cell] == ends[cell];
    }

    boolean isExact(int cell) {
        return kinds[cell] == EXACT;
    }

    boolean holds(int cell, byte[] utf8) {
        return !isNull(cell) && Arrays.equals(bytes, starts[cell], ends[cell], utf8, 0, utf8.length);
    }

    byte[] bytes() {
        return bytes;
    }

    int start(int cell) {
        return starts[cell];
    }

    int end(int cell) {
        return ends[cell];
    }

    /// Empty for NULL.
    String text(int cell) {
        return isNull(cell) ? "" : new String(bytes, starts[cell], ends[cell] - starts[cell], UTF_8);
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            if (more > MAX_BYTES - size) {
                throw tooLarge("is longer than " + (MAX_BYTES >> 20) + " MB");
            }
            bytes = Arrays.copyOf(bytes, Math.min(2 * (size + more), MAX_BYTES));
        }
    }

    private void finish(int cell, int end, byte kind) {
        extend(cell + 1);
        kinds[cell] = kind;
        starts[cell] = size;
        ends[cell] = end;
        size = end;
    }

    private SqlError tooLarge(String how) {
        return SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "the row on line %d %s", line, how);
    }
}
