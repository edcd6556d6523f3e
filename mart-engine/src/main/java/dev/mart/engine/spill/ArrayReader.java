package dev.mart.engine.spill;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/// Reads what an [ArrayWriter] wrote.
final class ArrayReader {
    private final ByteBuffer buffer;

    ArrayReader(ByteBuffer bytes) {
        buffer = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    byte readByte() {
        return buffer.get();
    }

    int readInt() {
        return buffer.getInt();
    }

    long readLong() {
        return buffer.getLong();
    }

    byte[] readBytes(int count) {
        Objects.checkFromIndexSize(buffer.position(), count, buffer.limit());
        byte[] bytes = new byte[count];
        buffer.get(bytes);
        return bytes;
    }

    boolean[] readFlags(int count) {
        byte[] bits = readBytes(Math.ceilDiv(count, Byte.SIZE));
        boolean[] flags = new boolean[count];
        for (int i = 0; i < count; i++) {
            flags[i] = ((bits[i >>> 3] >> (i & 7)) & 1) != 0;
        }
        return flags;
    }

    double[] readDoubles(int count) {
        double[] values = new double[count];
        take(count * Double.BYTES).asDoubleBuffer().get(values);
        return values;
    }

    int[] readInts(int count) {
        int width = buffer.get();
        int least = (int) buffer.getLong();
        ByteBuffer source = take(count * width);
        int[] values = new int[count];
        switch (width) {
            case 0 -> Arrays.fill(values, least);
            case Byte.BYTES -> widenBytes(source, least, values);
            case Short.BYTES -> widenShorts(source, least, values);
            default -> source.asIntBuffer().get(values);
        }
        return values;
    }

    private static void widenBytes(ByteBuffer source, int least, int[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = least + Byte.toUnsignedInt(source.get(i));
        }
    }

    private static void widenShorts(ByteBuffer source, int least, int[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = least + Short.toUnsignedInt(source.getShort(i * Short.BYTES));
        }
    }

    long[] readLongs(int count) {
        int width = buffer.get();
        long least = buffer.getLong();
        ByteBuffer source = take(count * width);
        long[] values = new long[count];
        switch (width) {
            case 0 -> Arrays.fill(values, least);
            case Byte.BYTES -> {
                for (int i = 0; i < count; i++) {
                    values[i] = least + Byte.toUnsignedLong(source.get(i));
                }
            }
            case Short.BYTES -> {
                for (int i = 0; i < count; i++) {
                    values[i] = least + Short.toUnsignedLong(source.getShort(i * Short.BYTES));
                }
            }
            case Integer.BYTES -> {
                for (int i = 0; i < count; i++) {
                    values[i] = least + Integer.toUnsignedLong(source.getInt(i * Integer.BYTES));
                }
            }
            default -> source.asLongBuffer().get(values);
        }
        return values;
    }

    private ByteBuffer take(int bytes) {
        int first = buffer.position();
        buffer.position(first + bytes);
        return buffer.slice(first, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
