package dev.mart.engine.segment;

import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Codes up to 65,535.
record ShortCodes(short[] codes) implements Codes {
    private static final VectorSpecies<Short> SPECIES = ShortVector.SPECIES_PREFERRED;

    static ShortCodes of(int[] wide) {
        short[] codes = new short[wide.length];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = (short) wide[i];
        }
        return new ShortCodes(codes);
    }

    @Override
    public int bytesPerCode() {
        return Short.BYTES;
    }

    @Override
    public void copy(int first, int count, int[] into) {
        Widening.copy(codes, first, count, into);
    }

    @Override
    public void widen(int first, long base, long[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = base + Short.toUnsignedInt(codes[first + i]);
        }
    }

    @Override
    public void gather(int[] rows, int count, int[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = Short.toUnsignedInt(codes[rows[i]]);
        }
    }

    @Override
    public void keepRange(int low, int high, int first, long[] bitmap, int words) {
        for (int word = 0; word < words; word++) {
            long kept = 0;
            for (int bit = 0; bit < Long.SIZE; bit += SPECIES.length()) {
                ShortVector distances = ShortVector.fromArray(SPECIES, codes, first + word * Long.SIZE + bit)
                        .sub((short) low);
                kept |= distances
                                .compare(VectorOperators.ULE, (short) (high - low))
                                .toLong()
                        << bit;
            }
            bitmap[word] &= kept;
        }
    }

    @Override
    public long retainedBytes() {
        return (long) bytesPerCode() * codes.length;
    }
}
