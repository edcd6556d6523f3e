package dev.mart.engine.sort;

import dev.mart.engine.vector.Rows;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// Sorts row numbers by one word of one key at a time, going on to the next word only among rows that tie.
///
/// A range's words are cut down to the bits that vary in it and packed above the row numbers, so that each step
/// sorts plain longs, stably, in few radix passes. Narrow keys share a step.
final class KeySorter {
    private static final int MAX_INSERTION_SORT_ROWS = 8;
    private static final int MIN_RADIX_SORT_ROWS = 192;
    private static final int MAX_DIGIT_BITS = 11;

    /// Few rows still tie after this many bits, so it is cheaper to sort those again than to make more passes.
    private static final int MAX_BITS_PER_STEP = 3 * MAX_DIGIT_BITS;

    private final SortKeys keys;
    private final @Nullable KeyWords[] keyWords;
    private final int[] rows;
    private final int rowBits;
    private final long[] words;
    private final long[] spare;
    private final int[] counts;
    private final Deque<Ties> pending = new ArrayDeque<>();

    /// Rows that agree on everything before word number `depth` of key number `key`.
    private record Ties(int from, int to, int key, int depth) {}

    KeySorter(SortKeys keys) {
        this.keys = keys;
        keyWords = new KeyWords[keys.count()];
        rows = Rows.range(0, keys.rows());
        rowBits = bitsOf(rows.length);
        words = new long[rows.length];
        spare = new long[rows.length];
        counts = new int[rows.length < MIN_RADIX_SORT_ROWS ? 0 : 1 << MAX_DIGIT_BITS];
    }

    int[] sort() {
        schedule(0, rows.length, 0, 0);
        while (!pending.isEmpty()) {
            Ties ties = pending.pop();
            Ties values = ties.depth() == 0 ? withoutNulls(ties) : ties;
            if (values.to() - values.from() > 1) {
                sortByWord(values);
            }
        }
        return rows;
    }

    private void schedule(int from, int to, int key, int depth) {
        if (key == keys.count()) {
            return;
        }
        if (to - from > MAX_INSERTION_SORT_ROWS) {
            pending.push(new Ties(from, to, key, depth));
            return;
        }
        for (int i = from + 1; i < to; i++) {
            int row = rows[i];
            int at = i;
            for (; at > from && keys.compareFrom(key, rows[at - 1], keys, row) > 0; at--) {
                rows[at] = rows[at - 1];
            }
            rows[at] = row;
        }
    }

    /// Moves the NULLs to their end of the range, where they tie, and returns the rest.
    private Ties withoutNulls(Ties ties) {
        boolean[] nulls = keys.column(ties.key()).nulls();
        if (nulls == null) {
            return ties;
        }
        boolean nullsFirst = keys.key(ties.key()).nullsFirst();
        int split = ties.from();
        int setAside = 0;
        for (int i = ties.from(); i < ties.to(); i++) {
            if (nulls[rows[i]] == nullsFirst) {
                rows[split++] = rows[i];
            } else {
                spare[setAside++] = rows[i];
            }
        }
        for (int i = 0; i < setAside; i++) {
            rows[split + i] = (int) spare[i];
        }
        schedule(nullsFirst ? ties.from() : split, nullsFirst ? split : ties.to(), ties.key() + 1, 0);
        return new Ties(nullsFirst ? split : ties.from(), nullsFirst ? ties.to() : split, ties.key(), 0);
    }

    private void sortByWord(Ties ties) {
        int from = ties.from();
        int to = ties.to();
        Arrays.fill(words, from, to, 0);
        int affordableBits = Math.min(Long.SIZE - 1 - rowBits, MAX_BITS_PER_STEP);
        int key = ties.key();
        int bits = appendWord(key, ties.depth(), from, to, affordableBits);
        while (bits < affordableBits && canPackNext(key)) {
            bits += appendWord(++key, 0, from, to, affordableBits - bits);
        }
        sortWords(from, to, Math.min(bits, affordableBits));
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && (words[end] ^ words[start]) >>> rowBits == 0) {
                end++;
            }
            if (end - start == 1) {
                continue;
            }
            int depth = key == ties.key() ? ties.depth() : 0;
            if (bits > affordableBits) {
                schedule(start, end, key, depth);
            } else if (wordsOf(key).continues(depth, rows[start])) {
                schedule(start, end, key, depth + 1);
            } else {
                schedule(start, end, key + 1, 0);
            }
        }
    }

    private boolean canPackNext(int key) {
        return key + 1 < keys.count()
                && wordsOf(key).hasOneWord()
                && keys.column(key + 1).nulls() == null;
    }

    /// Shifts into `words` the bits that vary in one word of the rows, and returns how many there are. If that is
    /// more than `room`, only the highest go in.
    private int appendWord(int key, int depth, int from, int to, int room) {
        wordsOf(key).load(depth, rows, from, to, spare);
        long inversion = keys.key(key).descending() ? -1 : 0;
        long first = spare[from];
        long least = Long.MAX_VALUE;
        long greatest = Long.MIN_VALUE;
        long varying = 0;
        for (int i = from; i < to; i++) {
            least = Math.min(least, spare[i] ^ inversion);
            greatest = Math.max(greatest, spare[i] ^ inversion);
            varying |= spare[i] ^ first;
        }
        if (varying == 0) {
            return 0;
        }
        int rangeBits = bitsOf(greatest - least);
        int bits = rangeBits - Long.numberOfTrailingZeros(varying);
        int taken = Math.min(bits, room);
        for (int i = from; i < to; i++) {
            words[i] = words[i] << taken | ((spare[i] ^ inversion) - least) >>> (rangeBits - taken);
        }
        return bits;
    }

    /// Sorts `rows` by `words` of so many bits, which it leaves packed above the row numbers.
    private void sortWords(int from, int to, int bits) {
        for (int i = from; i < to; i++) {
            words[i] = words[i] << rowBits | rows[i];
        }
        int inOrder = from + 1;
        while (inOrder < to && words[inOrder - 1] < words[inOrder]) {
            inOrder++;
        }
        if (inOrder >= to) {
            return;
        }
        if (to - from < MIN_RADIX_SORT_ROWS) {
            Arrays.sort(words, from, to);
        } else {
            radixSort(from, to, bits);
        }
        int rowMask = (int) ((1L << rowBits) - 1);
        for (int i = from; i < to; i++) {
            rows[i] = (int) words[i] & rowMask;
        }
    }

    private void radixSort(int from, int to, int keyBits) {
        int passes = Math.ceilDiv(keyBits, Math.min(MAX_DIGIT_BITS, bitsOf(to - from)));
        int digitBits = Math.ceilDiv(keyBits, passes);
        for (int pass = 0; pass < passes; pass++) {
            boolean even = pass % 2 == 0;
            distribute(
                    even ? words : spare, even ? spare : words, from, to, rowBits + pass * digitBits, 1 << digitBits);
        }
        if (passes % 2 == 1) {
            System.arraycopy(spare, from, words, from, to - from);
        }
    }

    private void distribute(long[] source, long[] target, int from, int to, int shift, int buckets) {
        int mask = buckets - 1;
        Arrays.fill(counts, 0, buckets, 0);
        for (int i = from; i < to; i++) {
            counts[(int) (source[i] >>> shift) & mask]++;
        }
        for (int bucket = 0, next = from; bucket < buckets; bucket++) {
            int count = counts[bucket];
            counts[bucket] = next;
            next += count;
        }
        for (int i = from; i < to; i++) {
            target[counts[(int) (source[i] >>> shift) & mask]++] = source[i];
        }
    }

    private KeyWords wordsOf(int key) {
        KeyWords known = keyWords[key];
        if (known == null) {
            known = KeyWords.of(keys.column(key));
            keyWords[key] = known;
        }
        return known;
    }

    private static int bitsOf(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }
}
