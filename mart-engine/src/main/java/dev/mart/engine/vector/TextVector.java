package dev.mart.engine.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// UTF-8 text. Row `i` is `bytes[starts[i]]` up to `bytes[ends[i]]`, so selections and substrings share the bytes.
public record TextVector(byte[] bytes, int[] starts, int[] ends, boolean @Nullable [] nulls) implements FlatVector {
    @Override
    public int size() {
        return starts.length;
    }

    @Override
    public Layout layout() {
        return Layout.TEXT;
    }

    public int byteLength(int row) {
        return ends[row] - starts[row];
    }

    /// The length of all rows that are not NULL, which may be more than `bytes` holds if they share some.
    public long totalBytes() {
        long total = 0;
        for (int row = 0; row < size(); row++) {
            total += isNull(row) ? 0 : byteLength(row);
        }
        return total;
    }

    public int longestBytes() {
        int longest = 0;
        for (int row = 0; row < size(); row++) {
            longest = Math.max(longest, byteLength(row));
        }
        return longest;
    }

    public String stringAt(int row) {
        return new String(bytes, starts[row], byteLength(row), UTF_8);
    }

    public boolean isEqual(int row, TextVector other, int otherRow) {
        int length = byteLength(row);
        return length == other.byteLength(otherRow)
                && ShortText.equal(bytes, starts[row], other.bytes, other.starts[otherRow], length);
    }

    /// Compares in the C collation.
    public int compare(int row, TextVector other, int otherRow) {
        return Arrays.compareUnsigned(
                bytes, starts[row], ends[row], other.bytes, other.starts[otherRow], other.ends[otherRow]);
    }

    @Override
    public Value valueAt(int row) {
        return isNull(row) ? Value.NULL : Value.of(stringAt(row));
    }

    @Override
    public TextVector select(int[] rows, int count) {
        return new TextVector(
                bytes,
                Rows.gather(starts, rows, count, 0),
                Rows.gather(ends, rows, count, 0),
                Nulls.select(nulls, rows, count));
    }

    @Override
    public long retainedBytes() {
        return bytes.length + 8L * starts.length + Nulls.retainedBytes(nulls);
    }
}
