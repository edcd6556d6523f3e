package dev.mart.server.copy;

import static java.util.Objects.requireNonNullElse;

import dev.mart.engine.value.ByteOutput;
import dev.mart.server.copy.Lines.Newline;
import org.jspecify.annotations.Nullable;

/// Cuts the client's bytes into chunks of whole lines, which can then be parsed apart. Lanes take turns in it.
final class Chunker {
    /// Small enough for a chunk and its vectors to stay in the processor's cache.
    private static final int TARGET_BYTES = 256 << 10;

    /// The first `size` of `bytes`. `number` counts from 0.
    record Chunk(long number, byte[] bytes, int size, Newline newline) {}

    private final CopyFormat format;
    private final CopySource source;
    private final ByteOutput unfinishedLine = new ByteOutput();
    private @Nullable Newline newline;
    private long chunks;
    private boolean exhausted;

    Chunker(CopyFormat format, CopySource source) {
        this.format = format;
        this.source = source;
    }

    /// Reads the next chunk into `buffer`; null after the last.
    synchronized @Nullable Chunk next(ByteOutput buffer) {
        if (exhausted) {
            return null;
        }
        buffer.clear();
        buffer.write(unfinishedLine.bytes(), 0, unfinishedLine.size());
        unfinishedLine.clear();
        int size = 0;
        for (int wanted = TARGET_BYTES; size == 0 && !exhausted; wanted *= 2) {
            fill(buffer, wanted);
            if (newline == null) {
                newline = firstNewline(buffer.bytes(), buffer.size());
            }
            size = exhausted ? buffer.size() : newline == null ? 0 : wholeLines(buffer.bytes(), buffer.size(), newline);
            if (size == 0 && buffer.size() > Lines.MAX_BYTES + Newline.CRLF.length()) {
                // Hand on what there is: the parser knows what is wrong with it, and on which line.
                size = buffer.size();
            }
        }
        unfinishedLine.write(buffer.bytes(), size, buffer.size());
        return new Chunk(chunks++, buffer.bytes(), size, requireNonNullElse(newline, Newline.LF));
    }

    /// Throws away whatever the client still sends, as PostgreSQL does after the end marker.
    synchronized void skipRest() {
        while (!exhausted) {
            exhausted = source.next() == null;
        }
    }

    private void fill(ByteOutput buffer, int wanted) {
        while (!exhausted && buffer.size() < Math.min(wanted, Lines.MAX_BYTES + TARGET_BYTES)) {
            // If the source fails, no other lane may ask it again.
            exhausted = true;
            byte[] piece = source.next();
            if (piece != null) {
                exhausted = false;
                buffer.write(piece, 0, piece.length);
            }
        }
    }

    private @Nullable Newline firstNewline(byte[] bytes, int size) {
        int end = Lines.end(format, bytes, 0, size);
        end += Lines.isEndMarker(bytes, end, size) ? 2 : 0;
        if (end >= (exhausted ? size : size - 1)) {
            return null;
        }
        return bytes[end] != '\r' ? Newline.LF : Newline.CRLF.isAt(bytes, end, size) ? Newline.CRLF : Newline.CR;
    }

    /// How many of the first bytes make whole lines.
    private int wholeLines(byte[] bytes, int size, Newline newline) {
        byte last = newline.lastByte();
        int cut = size;
        while (cut > 0 && bytes[cut - 1] != last) {
            cut--;
        }
        // The last newline ends a line unless it is shielded, which a count can rule out for nearly all data.
        boolean surelyEndsLine = format.csv()
                ? format.escape() == format.quote() && Words.count(bytes, 0, cut, format.quote()) % 2 == 0
                : cut > 2 && bytes[cut - 2] != '\\';
        if (surelyEndsLine) {
            return cut;
        }
        cut = 0;
        for (int end = Lines.end(format, bytes, 0, size); end < size; end = Lines.end(format, bytes, end + 1, size)) {
            cut = bytes[end] == last ? end + 1 : cut;
        }
        return cut;
    }
}
