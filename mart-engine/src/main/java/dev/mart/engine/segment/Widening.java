package dev.mart.engine.segment;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/// Turns unsigned bytes and shorts into ints. The compiler's own SIMD code for these loops is slower than none.
final class Widening {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;

    /// No vector is as small as four bytes.
    private static final boolean WIDENS_BYTES = INTS.length() >= ByteVector.SPECIES_64.length();

    private static final VectorSpecies<Byte> BYTES =
            VectorSpecies.of(byte.class, VectorShape.forBitSize(Math.max(Long.SIZE, INTS.length() * Byte.SIZE)));
    private static final VectorSpecies<Short> SHORTS =
            VectorSpecies.of(short.class, VectorShape.forBitSize(INTS.length() * Short.SIZE));

    private Widening() {}

    static void copy(byte[] codes, int first, int count, int[] into) {
        int i = 0;
        for (; WIDENS_BYTES && i < INTS.loopBound(count); i += INTS.length()) {
            ByteVector.fromArray(BYTES, codes, first + i)
                    .convertShape(VectorOperators.ZERO_EXTEND_B2I, INTS, 0)
                    .reinterpretAsInts()
                    .intoArray(into, i);
        }
        for (; i < count; i++) {
            into[i] = Byte.toUnsignedInt(codes[first + i]);
        }
    }

    static void copy(short[] codes, int first, int count, int[] into) {
        int i = 0;
        for (; i < INTS.loopBound(count); i += INTS.length()) {
            ShortVector.fromArray(SHORTS, codes, first + i)
                    .convertShape(VectorOperators.ZERO_EXTEND_S2I, INTS, 0)
                    .reinterpretAsInts()
                    .intoArray(into, i);
        }
        for (; i < count; i++) {
            into[i] = Short.toUnsignedInt(codes[first + i]);
        }
    }
}
