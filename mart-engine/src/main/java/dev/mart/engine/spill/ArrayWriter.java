package dev.mart.engine.spill;

import com.google.common.math.IntMath;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.vector.Bounds;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/// Writes arrays of primitives, little-endian, for [ArrayReader]. Their lengths are not written.
final class ArrayWriter {
    private static final int MAX_BYTES = 1 << 30;

    private ByteBuffer buffer;

    ArrayWriter(long expectedBytes) {
        buffer = allocate(Math.clamp(expectedBytes, 256, 1 << 24));
    }

    void writeByte(byte value) {
        room(1).put(value);
    }

    void writeInt(int value) {
        room(Integer.BYTES).putInt(value);
    }

    void writeLong(long value) {
        room(Long.BYTES).putLong(value);
    }

    void writeBytes(byte[] source, int from, int to) {
        room(to - from).put(source, from, to - from);
    }

    void writeFlags(boolean[] flags) {
        byte[] bits = new byte[Math.ceilDiv(flags.length, Byte.SIZE)];
        for (int i = 0; i < flags.length; i++) {
            bits[i >>> 3] |= (byte) ((flags[i] ? 1 : 0) << (i & 7));
        }
        writeBytes(bits, 0, bits.length);
    }

    void writeDoubles(double[] values) {
        claim(values.length, Double.BYTES).asDoubleBuffer().put(values);
    }

    /// As [#writeLongs].
    void writeInts(int[] values) {
        Bounds bounds = Bounds.of(values);
        int least = (int) bounds.min();
        int width = writeWidth(bounds);
        ByteBuffer target = claim(values.length, width);
        switch (width) {
            case 0 -> {}
            case Byte.BYTES -> narrowToBytes(values, least, target.array(), target.arrayOffset());
            case Short.BYTES -> target.asShortBuffer().put(shorts(values, least));
            default -> target.asIntBuffer().put(values);
        }
    }

    private static void narrowToBytes(int[] values, int least, byte[] target, int first) {
        for (int i = 0; i < values.length; i++) {
            target[first + i] = (byte) (values[i] - least);
        }
    }

    private static short[] shorts(int[] values, int least) {
        short[] narrow = new short[values.length];
        for (int i = 0; i < narrow.length; i++) {
            narrow[i] = (short) (values[i] - least);
        }
        return narrow;
    }

    private int writeWidth(Bounds bounds) {
        int bits = bounds.isEmpty() ? 0 : Long.SIZE - Long.numberOfLeadingZeros(bounds.max() - bounds.min());
        int width = bits == 0 ? 0 : IntMath.ceilingPowerOfTwo(Math.ceilDiv(bits, Byte.SIZE));
        room(1 + Long.BYTES).put((byte) width).putLong(bounds.min());
        return width;
    }

    /// Writes a width of 0, 1, 2, 4 or 8 bytes, and the least value. Then come the differences from it, or at full
    /// width the values themselves.
    void writeLongs(long[] values) {
        Bounds bounds = Bounds.of(values, null);
        long least = bounds.min();
        int width = writeWidth(bounds);
        ByteBuffer target = claim(values.length, width);
        switch (width) {
            case 0 -> {}
            case Byte.BYTES -> {
                for (int i = 0; i < values.length; i++) {
                    target.put(i, (byte) (values[i] - least));
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < values.length; i++) {
                    target.putShort(i * Short.BYTES, (short) (values[i] - least));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < values.length; i++) {
                    target.putInt(i * Integer.BYTES, (int) (values[i] - least));
                }
            }
            default -> target.asLongBuffer().put(values);
        }
    }

    byte[] toByteArray() {
        byte[] bytes = new byte[buffer.position()];
        buffer.get(0, bytes);
        return bytes;
    }

    private ByteBuffer claim(int count, int width) {
        int first = room((long) count * width).position();
        buffer.position(first + count * width);
        return buffer.slice(first, count * width).order(ByteOrder.LITTLE_ENDIAN);
    }

    private ByteBuffer room(long bytes) {
        if (bytes > buffer.remaining()) {
            long needed = buffer.position() + bytes;
            if (needed > MAX_BYTES) {
                throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a batch of rows exceeds 1 GB");
            }
            buffer = allocate(Math.clamp(2L * buffer.capacity(), (int) needed, MAX_BYTES))
                    .put(buffer.flip());
        }
        return buffer;
    }

    private static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
