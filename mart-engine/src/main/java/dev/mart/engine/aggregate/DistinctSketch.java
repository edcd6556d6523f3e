package dev.mart.engine.aggregate;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A HyperLogLog count of distinct hashes, in at most 16 kB, with a standard error of 0.8%. Up to 2,048 it keeps a
/// short code of each hash instead, and is then all but exact. Its answer does not depend on the order of adds and
/// merges.
final class DistinctSketch {
    private static final int INDEX_BITS = 14;
    private static final int REGISTERS = 1 << INDEX_BITS;
    private static final int MAX_CODES = REGISTERS / Integer.BYTES / 2;
    private static final int OBJECT_BYTES = 48;

    /// A code is a register's index, 12 more bits of the hash, and a rank: one more than the trailing zeros of the
    /// rest.
    private static final int RANK_BITS = 6;
    private static final int RANK_MASK = (1 << RANK_BITS) - 1;
    private static final int MAX_RANK = Long.SIZE - (Integer.SIZE - RANK_BITS) + 1;

    /// An open hash table, in which no code is 0. It is given up for the registers.
    private int[] codes = new int[4];
    private int codeCount;
    private byte @Nullable [] registers;

    void add(long hash) {
        int rank = Math.min(Long.numberOfTrailingZeros(hash) + 1, MAX_RANK);
        addCode(((int) (hash >>> Integer.SIZE) & ~RANK_MASK) | rank);
    }

    /// Adds all that went into the sketch that gave these bytes.
    void merge(ByteBuffer other) {
        if (other.remaining() < REGISTERS) {
            while (other.hasRemaining()) {
                addCode(other.getInt());
            }
            return;
        }
        byte[] ranks = registers();
        for (int i = 0; i < REGISTERS; i++) {
            ranks[i] = (byte) Math.max(ranks[i], other.get());
        }
    }

    /// The registers, or else the codes, which are shorter.
    byte[] toBytes() {
        if (registers != null) {
            return registers;
        }
        byte[] bytes = new byte[codeCount * Integer.BYTES];
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        Arrays.stream(codes).filter(code -> code != 0).forEach(buffer::putInt);
        return bytes;
    }

    /// Uses Ertl's estimator, which needs no table of corrections for counts near the number of registers.
    long estimate() {
        if (registers == null) {
            return codeCount;
        }
        int empty = 0;
        double sum = 0;
        for (byte rank : registers) {
            empty += rank == 0 ? 1 : 0;
            sum += rank == 0 ? 0 : Math.scalb(1.0, -rank);
        }
        sum += REGISTERS * sigma((double) empty / REGISTERS);
        return Math.round((double) REGISTERS * REGISTERS / (2 * Math.log(2) * sum));
    }

    long retainedBytes() {
        return OBJECT_BYTES + (registers != null ? REGISTERS : (long) Integer.BYTES * codes.length);
    }

    private void addCode(int code) {
        if (registers != null) {
            int index = code >>> (Integer.SIZE - INDEX_BITS);
            registers[index] = (byte) Math.max(registers[index], code & RANK_MASK);
            return;
        }
        int slot = (code >>> RANK_BITS) & (codes.length - 1);
        while (codes[slot] != 0 && codes[slot] != code) {
            slot = (slot + 1) & (codes.length - 1);
        }
        codeCount += codes[slot] == 0 ? 1 : 0;
        codes[slot] = code;
        if (codeCount > MAX_CODES) {
            registers();
        } else if (codeCount > codes.length / 2) {
            moveCodesTo(new int[2 * codes.length]);
        }
    }

    private byte[] registers() {
        if (registers == null) {
            registers = new byte[REGISTERS];
            moveCodesTo(new int[0]);
        }
        return registers;
    }

    private void moveCodesTo(int[] table) {
        int[] old = codes;
        codes = table;
        codeCount = 0;
        Arrays.stream(old).filter(code -> code != 0).forEach(this::addCode);
    }

    private static double sigma(double emptyShare) {
        double sum = emptyShare;
        double power = emptyShare;
        for (double weight = 1; power > 0; weight *= 2) {
            power *= power;
            sum += power * weight;
        }
        return sum;
    }
}
