package dev.mart.engine.segment;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
/// The vector loops of a [PackedList]. Each does only whole vectors, and leaves the other numbers to its caller.

final class Unpacking {
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;
    private static final IntVector LANE_NUMBERS = IntVector.zero(INTS).addIndex(1);

    /// Each lane has the bits from 1 up to its number.
    private static final IntVector UP_TO_LANE = IntVector.broadcast(INTS, 2)
            .lanewise(VectorOperators.LSHL, LANE_NUMBERS)
            .sub(2);

    /// A vector that is loaded from the byte where a number starts then holds one for each lane.
    private static final int MAX_WIDTH = Integer.SIZE - Math.ceilDiv(Byte.SIZE, INTS.length());

    private Unpacking() {}

    /// Puts `base` plus each of up to `count` numbers, packed from `firstBit`, in `into`. Returns how many it did.
    static int unpack(byte[] packed, int firstBit, int width, int base, int count, int[] into) {
        if (width == 0 || width > MAX_WIDTH) {
            return 0;
        }
        int loadable = ((packed.length - BYTES.length()) * Byte.SIZE - firstBit) / width;
        int done = INTS.loopBound(Math.clamp(loadable, 0, count));
        IntVector starts = LANE_NUMBERS.mul(width);
        int mask = (1 << width) - 1;
        for (int i = 0; i < done; i += INTS.length()) {
            int bit = firstBit + i * width;
            IntVector words = ByteVector.fromArray(BYTES, packed, bit >>> 3).reinterpretAsInts();
            IntVector bits = starts.add(bit & 7);
            IntVector lanes = bits.lanewise(VectorOperators.LSHR, 5);
            IntVector low = lanes.selectFrom(words).lanewise(VectorOperators.LSHR, bits);
            // Two shifts, because one of 32 bits is taken as none.
            IntVector high = lanes.add(1)
                    .selectFrom(words)
                    .lanewise(VectorOperators.LSHL, 1)
                    .lanewise(VectorOperators.LSHL, bits.not());
            low.or(high).and(mask).add(base).intoArray(into, i);
        }
        return done;
    }

    /// How many of `count` rows from `first` [#repeat] can do.
    static int repeatable(int first, int count) {
        return first % INTS.length() == 0 ? INTS.loopBound(count) : 0;
    }

    /// Turns `numbers` from one for each run into one for each of `count` rows from `first`, the last of which is in
    /// the run at `lastRun`. It works from the end, so that no run's number is overwritten before its rows have it.
    static void repeat(long[] runStarts, int first, int count, int lastRun, int[] numbers) {
        int run = lastRun;
        for (int i = count - INTS.length(); i >= 0; i -= INTS.length()) {
            int starts = (int) (runStarts[(first + i) >>> 6] >>> (first + i)) & ((1 << INTS.length()) - 1);
            run -= Integer.bitCount(starts >>> 1);
            UP_TO_LANE
                    .and(starts)
                    .lanewise(VectorOperators.BIT_COUNT)
                    .selectFrom(IntVector.fromArray(INTS, numbers, run))
                    .intoArray(numbers, i);
            run -= starts & 1;
        }
    }
}
