package dev.mart.server.pgwire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a client that has signed in can ask for. The empty name is that of the unnamed statement or portal.
sealed interface Request {
    record Query(String sql) implements Request {}

    /// A type of 0 is left for the server to infer.
    record Parse(String statement, String sql, List<Integer> parameterTypes) implements Request {}

    record Bind(
            String portal,
            String statement,
            Formats parameterFormats,
            List<byte @Nullable []> parameters,
            Formats resultFormats)
            implements Request {}

    record Describe(boolean isPortal, String name) implements Request {}

    /// With `maxRows` of 0 or less, all rows are wanted.
    record Execute(String portal, int maxRows) implements Request {}

    record Close(boolean isPortal, String name) implements Request {}

    /// The requests that carry nothing that Mart needs.
    enum Signal implements Request {
        SYNC,
        FLUSH,
        FUNCTION_CALL,
        /// Part of a COPY that has already failed.
        LATE_COPY_MESSAGE
    }

    static Request decode(Frame frame) {
        return switch (frame.type()) {
            case 'F' -> Signal.FUNCTION_CALL;
            case Frame.COPY_DATA, 'c', 'f' -> Signal.LATE_COPY_MESSAGE;
            default -> {
                MessageReader in = new MessageReader(frame);
                Request request = read(frame.type(), in);
                in.expectEnd();
                yield request;
            }
        };
    }

    private static Request read(char type, MessageReader in) {
        return switch (type) {
            case 'Q' -> new Query(in.readString());
            case 'P' -> new Parse(in.readString(), in.readString(), in.readList(in::readInt));
            case 'B' ->
                new Bind(
                        in.readString(),
                        in.readString(),
                        Formats.read(in),
                        in.<byte @Nullable []>readList(in::readValue),
                        Formats.read(in));
            case 'D' -> new Describe(readIsPortal(in), in.readString());
            case 'E' -> new Execute(in.readString(), in.readInt());
            case 'C' -> new Close(readIsPortal(in), in.readString());
            case 'S' -> Signal.SYNC;
            case 'H' -> Signal.FLUSH;
            default -> throw new MessageReader.Malformed("invalid frontend message type " + (int) type);
        };
    }

    private static boolean readIsPortal(MessageReader in) {
        char kind = in.readChar();
        if (kind != 'P' && kind != 'S') {
            throw new MessageReader.Malformed("invalid message subtype " + (int) kind);
        }
        return kind == 'P';
    }
}
