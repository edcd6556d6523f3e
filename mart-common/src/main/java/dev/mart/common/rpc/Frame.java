package dev.mart.common.rpc;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.List;

/// The unit that crosses a connection: a kind (1 byte), a call's number (8) and a count of pieces (4), then each
/// piece as a length (4) and its bytes. Numbers are big-endian.
record Frame(Kind kind, long call, List<byte[]> pieces) {
    static final int HEADER_BYTES = 13;
    static final int MAX_BYTES = 512 << 20;
    static final int MAX_PIECES = 1 << 22;
    /// All that a peer can make us hold before it has proved the secret.
    static final int MAX_HANDSHAKE_BYTES = 256;

    /// Sent as its ordinal.
    enum Kind {
        CHALLENGE,
        PROOF,
        WELCOME,
        REFUSAL,
        HEARTBEAT,
        REQUEST,
        REPLY,
        FAILURE
    }

    static Frame of(Kind kind, byte[]... pieces) {
        return new Frame(kind, 0, List.of(pieces));
    }

    long bytes() {
        long bytes = HEADER_BYTES;
        for (byte[] piece : pieces) {
            bytes += Integer.BYTES + (long) piece.length;
        }
        return bytes;
    }

    /// Fails with 54000 if the frame is too large to send.
    void checkSize() {
        if (bytes() > MAX_BYTES || pieces.size() > MAX_PIECES) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a message between nodes would have %d bytes, but the limit is %d",
                    bytes(),
                    MAX_BYTES);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The handshake checks that both sides have the same protocol version.
    ByteBuf encode() {
        checkSize();
        ByteBuf out = ByteBufAllocator.DEFAULT
                .ioBuffer((int) bytes())
                .writeByte(kind.ordinal())
                .writeLong(call)
                .writeInt(pieces.size());
        for (byte[] piece : pieces) {
            out.writeInt(piece.length).writeBytes(piece);
        }
        return out;
    }
}
