package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/// Cuts a client's bytes into frames. It holds only bytes that have arrived, whatever length a message claims.
final class FrameDecoder extends ByteToMessageDecoder {
    static final int MAX_BYTES_BEFORE_SIGN_IN = 10_000;
    static final int MAX_BYTES = 64 << 20;

    private static final String TYPES = "BCDEFHPQSXcdfp";

    private volatile boolean signedIn;
    private boolean opening = true;
    private boolean broken;
    private int copyBytesLeft;

    /// Lifts the small limit on messages.
    void signedIn() {
        signedIn = true;
    }

    /// Whether part of a frame has arrived. Only Netty's thread may ask.
    boolean holdsBytes() {
        return actualReadableBytes() > 0;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> frames) {
        if (broken) {
            in.skipBytes(in.readableBytes());
            return;
        }
        if (copyBytesLeft > 0) {
            int count = Math.min(copyBytesLeft, in.readableBytes());
            copyBytesLeft -= count;
            frames.add(read(Frame.COPY_DATA, in, count));
            return;
        }
        int headerBytes = opening ? Integer.BYTES : 1 + Integer.BYTES;
        if (in.readableBytes() < headerBytes) {
            return;
        }
        char type = opening ? Frame.OPENING : (char) in.getUnsignedByte(in.readerIndex());
        int length = in.getInt(in.readerIndex() + headerBytes - Integer.BYTES);
        check(type, length);
        int bodyBytes = length - Integer.BYTES;
        if (signedIn && type == Frame.COPY_DATA) {
            in.skipBytes(headerBytes);
            copyBytesLeft = bodyBytes;
        } else if (in.readableBytes() - headerBytes >= bodyBytes) {
            in.skipBytes(headerBytes);
            opening = opening && Frame.asksForEncryption(in.getInt(in.readerIndex()));
            frames.add(read(type, in, bodyBytes));
        }
    }

    private void check(char type, int length) {
        if (opening && (length < 2 * Integer.BYTES || length > MAX_BYTES_BEFORE_SIGN_IN)) {
            throw refuse(SqlState.PROTOCOL_VIOLATION, "invalid length of startup packet");
        }
        if (!opening && TYPES.indexOf(type) < 0) {
            throw refuse(SqlState.PROTOCOL_VIOLATION, "invalid frontend message type " + (int) type);
        }
        if (length < Integer.BYTES || (!signedIn && length > MAX_BYTES_BEFORE_SIGN_IN)) {
            throw refuse(SqlState.PROTOCOL_VIOLATION, "invalid message length");
        }
        if (length > MAX_BYTES && type != Frame.COPY_DATA) {
            throw refuse(SqlState.PROGRAM_LIMIT_EXCEEDED, "message is longer than " + (MAX_BYTES >> 20) + " MB");
        }
    }

    private SqlError refuse(SqlState state, String message) {
        broken = true;
        return SqlError.of(state, "%s", message);
    }

    private static Frame read(char type, ByteBuf in, int count) {
        byte[] body = new byte[count];
        in.readBytes(body);
        return new Frame(type, body);
    }
}
