package dev.mart.engine.segment;

import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Codes of up to 31 bits.
record IntCodes(int[] codes) implements Codes {
    private static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_PREFERRED;

    @Override
    public int bytesPerCode() {
        return Integer.BYTES;
    }

    @Override
    public void copy(int first, int count, int[] into) {
        System.arraycopy(codes, first, into, 0, count);
    }

    @Override
    public void widen(int first, long base, long[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = base + codes[first + i];
        }
    }

    @Override
    public void gather(int[] rows, int count, int[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = codes[rows[i]];
        }
    }

    @Override
    public void keepRange(int low, int high, int first, long[] bitmap, int words) {
        for (int word = 0; word < words; word++) {
            long kept = 0;
            for (int bit = 0; bit < Long.SIZE; bit += SPECIES.length()) {
                IntVector distances = IntVector.fromArray(SPECIES, codes, first + word * Long.SIZE + bit)
                        .sub(low);
                kept |= distances.compare(VectorOperators.ULE, high - low).toLong() << bit;
            }
            bitmap[word] &= kept;
        }
    }

    @Override
    public long retainedBytes() {
        return (long) bytesPerCode() * codes.length;
    }
}
