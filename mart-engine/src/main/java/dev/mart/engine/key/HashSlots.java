package dev.mart.engine.key;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;

/// Maps 64-bit hashes to ids counted from 0, by linear probing.
final class HashSlots {
    private static final int MAX_SLOTS = 1 << 29;

    /// A table up to this size stays in the second-level cache.
    private static final int CACHED_WORDS = 1 << 16;

    /// A hash and then its id plus one, side by side so that a probe reads one cache line.
    private long[] slots = new long[32];

    private int size;

    /// What [#fetch] read, kept so that the compiler cannot drop the reads.
    @SuppressWarnings("unused")
    private long fetched;

    /// The id of each hash, or [KeyTable#ABSENT].
    int[] find(long[] hashes) {
        int[] ids = new int[hashes.length];
        fetch(hashes);
        for (int i = 0; i < hashes.length; i++) {
            ids[i] = (int) slots[slotOf(slots, hashes[i]) + 1] - 1;
        }
        return ids;
    }

    /// Puts the id of each hash in `ids`, and the place of each that was new in `added`. Returns how many were.
    int insert(long[] hashes, int[] ids, int[] added) {
        makeRoom(size + (long) hashes.length);
        fetch(hashes);
        long[] table = slots;
        int count = 0;
        for (int i = 0; i < hashes.length; i++) {
            int slot = slotOf(table, hashes[i]);
            if (table[slot + 1] == 0) {
                table[slot] = hashes[i];
                added[count++] = i;
                table[slot + 1] = (long) size + count;
            }
            ids[i] = (int) table[slot + 1] - 1;
        }
        size += count;
        return count;
    }

    int size() {
        return size;
    }

    long retainedBytes() {
        return (long) Long.BYTES * slots.length;
    }

    /// Grows so that `entries` fill no more than five eighths of the slots.
    void makeRoom(long entries) {
        long needed = entries * 8 / 5 + 1;
        if (needed <= slots.length / 2) {
            return;
        }
        if (needed > MAX_SLOTS) {
            throw SqlError.of(SqlState.PROGRAM_LIMIT_EXCEEDED, "a hash table held in memory has too many keys");
        }
        long[] grown = new long[4 * Integer.highestOneBit((int) needed - 1)];
        for (int from = 0; from < slots.length; from += 2) {
            if (slots[from + 1] != 0) {
                int to = slotOf(grown, slots[from]);
                grown[to] = slots[from];
                grown[to + 1] = slots[from + 1];
            }
        }
        slots = grown;
    }

    /// Brings each hash's first slot into the cache. A loop that only loads waits for many misses at once, where
    /// probing waits for one after another.
    private void fetch(long[] hashes) {
        long[] table = slots;
        if (table.length > CACHED_WORDS) {
            long sum = 0;
            for (long hash : hashes) {
                sum += table[(int) (hash << 1) & (table.length - 1)];
            }
            // Hardly ever true, so threads that share the table do not write to it.
            if (sum == Long.MIN_VALUE) {
                fetched = sum;
            }
        }
    }

    /// The slot that has `hash`, or the empty one where it belongs.
    private static int slotOf(long[] table, long hash) {
        int mask = table.length - 1;
        int slot = (int) (hash << 1) & mask;
        while (table[slot] != hash && table[slot + 1] != 0) {
            slot = (slot + 2) & mask;
        }
        return slot;
    }
}
