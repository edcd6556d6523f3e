package dev.mart.engine.segment;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/// Codes up to 255.
record ByteCodes(byte[] codes) implements Codes {
    private static final VectorSpecies<Byte> SPECIES = ByteVector.SPECIES_PREFERRED;

    static ByteCodes of(int[] wide) {
        byte[] codes = new byte[wide.length];
        for (int i = 0; i < codes.length; i++) {
            codes[i] = (byte) wide[i];
        }
        return new ByteCodes(codes);
    }

    @Override
    public int bytesPerCode() {
        return Byte.BYTES;
    }

    @Override
    public void copy(int first, int count, int[] into) {
        Widening.copy(codes, first, count, into);
    }

    @Override
    public void widen(int first, long base, long[] into) {
        for (int i = 0; i < into.length; i++) {
            into[i] = base + Byte.toUnsignedInt(codes[first + i]);
        }
    }

    @Override
    public void gather(int[] rows, int count, int[] into) {
        for (int i = 0; i < count; i++) {
            into[i] = Byte.toUnsignedInt(codes[rows[i]]);
        }
    }

    @Override
    public void keepRange(int low, int high, int first, long[] bitmap, int words) {
        for (int word = 0; word < words; word++) {
            long kept = 0;
            for (int bit = 0; bit < Long.SIZE; bit += SPECIES.length()) {
                ByteVector distances = ByteVector.fromArray(SPECIES, codes, first + word * Long.SIZE + bit)
                        .sub((byte) low);
                kept |= distances
                                .compare(VectorOperators.ULE, (byte) (high - low))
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
