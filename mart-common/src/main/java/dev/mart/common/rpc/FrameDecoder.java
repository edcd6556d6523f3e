package dev.mart.common.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Reads [Frame]s. Each piece goes straight into its own array as it arrives, so a large frame is copied once.
final class FrameDecoder extends ByteToMessageDecoder {
    private static final Frame.Kind[] KINDS = Frame.Kind.values();

    private int maxBytes = Frame.MAX_HANDSHAKE_BYTES;
    private @Nullable Frame frame;
    private int piecesLeft;
    private long bytesLeft;
    private @Nullable ByteBuffer piece;
    private boolean broken;

    /// Call once the peer has proved the secret.
    void allowLargeFrames() {
        maxBytes = Frame.MAX_BYTES;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        if (broken) {
            in.skipBytes(in.readableBytes());
            return;
        }
        if (frame == null) {
            if (in.readableBytes() < Frame.HEADER_BYTES) {
                return;
            }
            frame = readHeader(in);
        }
        while (piecesLeft > 0) {
            if (piece == null) {
                if (in.readableBytes() < Integer.BYTES) {
                    return;
                }
                int length = in.readInt();
                require(length >= 0 && length <= bytesLeft);
                bytesLeft -= length;
                piece = ByteBuffer.wrap(new byte[length]);
            }
            in.readBytes(
                    piece.limit(piece.position() + Math.min(in.readableBytes(), piece.capacity() - piece.position())));
            if (piece.position() < piece.capacity()) {
                return;
            }
            @SuppressWarnings("ByteBufferBackingArray") // It wraps a whole array.
            byte[] bytes = piece.array();
            frame.pieces().add(bytes);
            piece = null;
            piecesLeft--;
        }
        out.add(frame);
        frame = null;
    }

    private Frame readHeader(ByteBuf in) {
        int kind = in.readUnsignedByte();
        long call = in.readLong();
        piecesLeft = in.readInt();
        bytesLeft = maxBytes - Frame.HEADER_BYTES - (long) Integer.BYTES * piecesLeft;
        require(kind < KINDS.length && piecesLeft >= 0 && piecesLeft <= Frame.MAX_PIECES && bytesLeft >= 0);
        return new Frame(KINDS[kind], call, new ArrayList<>());
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            broken = true;
            throw new CorruptedFrameException("it does not speak Mart's node protocol");
        }
    }
}
