package dev.mart.engine.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Builds a [TextVector].
public final class TextBuilder extends VectorBuilder {
    private static final int EXPECTED_BYTES_PER_ROW = 8;

    private byte[] bytes;
    private int usedBytes;
    private int[] starts;
    private int[] ends;

    public TextBuilder(int expectedRows) {
        super(expectedRows);
        bytes = new byte[Math.min(expectedRows, 1 << 20) * EXPECTED_BYTES_PER_ROW];
        starts = new int[expectedRows];
        ends = new int[expectedRows];
    }

    /// Appends the valid UTF-8 from `source[from]` up to `source[to]`.
    public void appendBytes(byte[] source, int from, int to) {
        store(claim(1), source, from, to);
    }

    public int usedBytes() {
        return usedBytes;
    }

    public void appendString(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        appendBytes(encoded, 0, encoded.length);
    }

    @Override
    void copy(FlatVector source, int first) {
        TextVector text = (TextVector) source;
        boolean[] nulls = text.nulls();
        for (int i = 0; i < text.size(); i++) {
            if (nulls == null || !nulls[i]) {
                store(first + i, text.bytes(), text.starts()[i], text.ends()[i]);
            }
        }
    }

    @Override
    void gather(FlatVector source, int[] rows, int first) {
        TextVector text = (TextVector) source;
        for (int i = 0; i < rows.length; i++) {
            if (!text.isNull(rows[i])) {
                store(first + i, text.bytes(), text.starts()[rows[i]], text.ends()[rows[i]]);
            }
        }
    }

    @Override
    public void clear() {
        super.clear();
        usedBytes = 0;
        // The slot of a NULL row must not point into the middle of a later value's characters.
        Arrays.fill(starts, 0);
        Arrays.fill(ends, 0);
    }

    private void store(int row, byte[] source, int from, int to) {
        int length = to - from;
        if (length > bytes.length - usedBytes) {
            bytes = Arrays.copyOf(bytes, grownLength(bytes.length, (long) usedBytes + length));
        }
        ShortText.copy(source, from, bytes, usedBytes, length);
        starts[row] = usedBytes;
        usedBytes += length;
        ends[row] = usedBytes;
    }

    @Override
    void resize(int capacity) {
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
    }

    @Override
    FlatVector wrap(int length, boolean @Nullable [] nulls) {
        return length == starts.length
                ? new TextVector(bytes, starts, ends, nulls)
                : new TextVector(bytes, Arrays.copyOf(starts, length), Arrays.copyOf(ends, length), nulls);
    }
}
