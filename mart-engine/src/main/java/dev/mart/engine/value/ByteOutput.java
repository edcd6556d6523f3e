package dev.mart.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Shorts;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.TextVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;

/// A growing byte array that can be cleared and used again. Numbers are written big-endian. One thread uses it at a
/// time.
public final class ByteOutput {
    /// PostgreSQL's limit on one value or message.
    public static final int MAX_BYTES = (1 << 30) - 1;

    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private static final short[] DIGIT_PAIRS = Shorts.toArray(IntStream.range(0, 100)
            .mapToObj(n -> ('0' + n / 10) << Byte.SIZE | ('0' + n % 10))
            .toList());

    private byte[] bytes = new byte[64];
    private int size;

    /// The array whose first [#size] bytes were written. It is only good until the next write.
    public byte[] bytes() {
        return bytes;
    }

    public int size() {
        return size;
    }

    public void clear() {
        size = 0;
    }

    /// Keeps only the first `newSize` of the bytes written.
    public void truncate(int newSize) {
        size = Math.min(size, newSize);
    }

    public void writeByte(int value) {
        int at = claim(1);
        bytes[at] = (byte) value;
    }

    public void writeShort(int value) {
        int at = claim(Short.BYTES);
        SHORT.set(bytes, at, (short) value);
    }

    public void writeInt(int value) {
        int at = claim(Integer.BYTES);
        INT.set(bytes, at, value);
    }

    public void writeLong(long value) {
        int at = claim(Long.BYTES);
        LONG.set(bytes, at, value);
    }

    public void write(byte[] source, int from, int to) {
        int at = claim(to - from);
        System.arraycopy(source, from, bytes, at, to - from);
    }

    public void write(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        write(encoded, 0, encoded.length);
    }

    public void write(TextVector texts, int row) {
        write(texts.bytes(), texts.starts()[row], texts.ends()[row]);
    }

    void writeAscii(String text) {
        for (int i = 0; i < text.length(); i++) {
            writeByte(text.charAt(i));
        }
    }

    /// Writes the magnitude of `value` in decimal, with zeros in front up to `minDigits`.
    void writeDigits(long value, int minDigits) {
        int digits = Math.max(Decimals.digits(value), minDigits);
        int first = claim(digits);
        // Only the negative side holds every magnitude.
        long rest = value > 0 ? -value : value;
        byte[] target = bytes;
        for (int at = first + digits - 2; at >= first; at -= 2) {
            long higher = rest / 100;
            SHORT.set(target, at, DIGIT_PAIRS[(int) (higher * 100 - rest)]);
            rest = higher;
        }
        if (digits % 2 != 0) {
            target[first] = (byte) ('0' - rest);
        }
    }

    /// Writes a number from 0 to 99.
    void writeTwoDigits(int value) {
        writeShort(DIGIT_PAIRS[value]);
    }

    /// What was written, as UTF-8.
    @Override
    public String toString() {
        return new String(bytes, 0, size, UTF_8);
    }

    private int claim(int count) {
        if (count > bytes.length - size) {
            if (count > MAX_BYTES - size) {
                throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "values held in memory exceed 1 GB");
            }
            bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, size + count, MAX_BYTES));
        }
        size += count;
        return size - count;
    }
}
