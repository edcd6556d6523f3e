package dev.mart.engine.function;

import dev.mart.engine.value.Utf8;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.VectorSpecies;

/// Finds bytes within text. It is apart from [Utf8], which clients use without the Vector API.
final class TextSearch {
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED;

    private TextSearch() {}

    /// Where `part` first occurs from `bytes[from]` up to `bytes[to]`, or -1.
    static int indexOf(byte[] bytes, int from, int to, byte[] part) {
        if (part.length == 0) {
            return from;
        }
        int last = part.length - 1;
        int at = from;
        // Testing both ends of the part at many places at once rules out nearly all of them.
        for (; at < to - last && at + last + BYTES.length() <= bytes.length; at += BYTES.length()) {
            long places = ByteVector.fromArray(BYTES, bytes, at)
                    .eq(part[0])
                    .and(ByteVector.fromArray(BYTES, bytes, at + last).eq(part[last]))
                    .toLong();
            places &= -1L >>> Math.max(0, Long.SIZE - (to - last - at));
            for (; places != 0; places &= places - 1) {
                int place = at + Long.numberOfTrailingZeros(places);
                if (Utf8.startsWith(bytes, place, to, part)) {
                    return place;
                }
            }
        }
        for (; at < to - last; at++) {
            if (Utf8.startsWith(bytes, at, to, part)) {
                return at;
            }
        }
        return -1;
    }
}
