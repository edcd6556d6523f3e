package dev.mart.server.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.engine.value.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Reads the fields of a frame. It allocates nothing for a length that the frame does not back with bytes.
final class MessageReader {
    /// The frame does not hold what its type calls for, so nothing more from this client can be trusted.
    static final class Malformed extends RuntimeException {
        Malformed(String message) {
            super(message);
        }
    }

    private final ByteBuffer body;

    MessageReader(Frame frame) {
        body = ByteBuffer.wrap(frame.body());
    }

    char readChar() {
        return (char) (need(1).get() & 0xFF);
    }

    int readInt() {
        return need(Integer.BYTES).getInt();
    }

    int readUnsignedShort() {
        return Short.toUnsignedInt(need(Short.BYTES).getShort());
    }

    /// Text up to a zero byte.
    String readString() {
        int start = body.position();
        int length = 0;
        while (readChar() != 0) {
            length++;
        }
        Utf8.validate(body.array(), start, start + length);
        return new String(body.array(), start, length, UTF_8);
    }

    /// Bytes after their length, which is -1 for NULL.
    byte @Nullable [] readValue() {
        int length = readInt();
        if (length == -1) {
            return null;
        }
        need(length);
        byte[] value = new byte[length];
        body.get(value);
        return value;
    }

    /// Elements after their number.
    <T extends @Nullable Object> List<T> readList(Supplier<T> element) {
        List<T> list = new ArrayList<>();
        for (int left = readUnsignedShort(); left > 0; left--) {
            list.add(element.get());
        }
        return list;
    }

    void expectEnd() {
        if (body.hasRemaining()) {
            throw new Malformed("invalid message format");
        }
    }

    private ByteBuffer need(int count) {
        if (count < 0 || count > body.remaining()) {
            throw new Malformed("insufficient data left in message");
        }
        return body;
    }
}
