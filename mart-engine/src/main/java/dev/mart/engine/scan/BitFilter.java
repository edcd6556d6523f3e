package dev.mart.engine.scan;

import com.google.common.math.IntMath;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// A set of integers as a bitmap that wraps around. It is exact for integers that are closer together than its size,
/// and may claim to have others.
public final class BitFilter {
    private static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_PREFERRED;

    private final int[] words;

    BitFilter(int minBits) {
        words = new int[IntMath.ceilingPowerOfTwo(Math.max(1, Math.ceilDiv(minBits, Integer.SIZE)))];
    }

    void add(int member) {
        words[(member >>> 5) & (words.length - 1)] |= 1 << member;
    }

    /// 1 for a member, else 0.
    int count(int candidate) {
        return (words[(candidate >>> 5) & (words.length - 1)] >>> candidate) & 1;
    }

    /// Clears the bit of each of the first `count` candidates that, plus `offset`, is no member. Their bits start at
    /// `bitmap[firstWord]`, and `count` is a multiple of 64.
    void keepMembers(int[] candidates, int count, int offset, long[] bitmap, int firstWord, int[] scratch) {
        int mask = words.length - 1;
        for (int i = 0; i < count; i++) {
            scratch[i] = ((candidates[i] + offset) >>> 5) & mask;
        }
        for (int first = 0; first < count; first += Long.SIZE) {
            long kept = 0;
            for (int bit = 0; bit < Long.SIZE; bit += SPECIES.length()) {
                IntVector shifts =
                        IntVector.fromArray(SPECIES, candidates, first + bit).add(offset);
                IntVector bits = IntVector.fromArray(SPECIES, words, 0, scratch, first + bit)
                        .lanewise(VectorOperators.LSHR, shifts);
                kept |= bits.and(1).compare(VectorOperators.NE, 0).toLong() << bit;
            }
            bitmap[firstWord + first / Long.SIZE] &= kept;
        }
    }
}
