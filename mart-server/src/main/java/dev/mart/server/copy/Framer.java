package dev.mart.server.copy;

import com.google.common.primitives.Ints;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.value.ByteOutput;

/// Cuts the client's bytes into the frames of [BatchFormat]. Lanes take turns in it.
final class Framer {
    private static final long END = -1;

    private final CopySource source;
    private byte[] piece = new byte[0];
    private int position;
    private long frames;
    private boolean exhausted;

    Framer(CopySource source) {
        this.source = source;
    }

    /// Reads the next frame, without its length, into `buffer`. Returns its number, or a negative one after the last.
    synchronized long next(ByteOutput buffer) {
        if (!hasBytes()) {
            return END;
        }
        read(Integer.BYTES, buffer);
        int length = Ints.fromByteArray(buffer.bytes());
        if (length < 0 || length > BatchFormat.MAX_FRAME_BYTES) {
            exhausted = true;
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED, "batch is longer than %d MB", BatchFormat.MAX_FRAME_BYTES >> 20);
        }
        read(length, buffer);
        return frames++;
    }

    private void read(int length, ByteOutput buffer) {
        buffer.clear();
        while (buffer.size() < length) {
            if (!hasBytes()) {
                throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "unexpected EOF in COPY data");
            }
            int end = position + Math.min(piece.length - position, length - buffer.size());
            buffer.write(piece, position, end);
            position = end;
        }
    }

    private boolean hasBytes() {
        while (!exhausted && position == piece.length) {
            // If the source fails, no other lane may ask it again.
            exhausted = true;
            byte[] next = source.next();
            if (next != null) {
                exhausted = false;
                piece = next;
                position = 0;
            }
        }
        return !exhausted;
    }
}
