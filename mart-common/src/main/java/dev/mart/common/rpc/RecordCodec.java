package dev.mart.common.rpc;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DatabindContext;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.google.common.base.Throwables;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// Turns a record into pieces of bytes and back. The first piece is Smile; each `byte[]` in the record becomes a
/// further piece, untouched, and the Smile holds only its number.
public final class RecordCodec {
    private static final Object PIECES = new Object();
    /// The statement's own limits bound a plan's depth, and the frame's size bounds all else.
    private static final int MAX_DEPTH = 100_000;
    private static final ObjectMapper MAPPER = SealedTypes.configure(new ObjectMapper(SmileFactory.builder()
                    .enable(SmileGenerator.Feature.CHECK_SHARED_STRING_VALUES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxStringLength(Frame.MAX_BYTES)
                            .maxNumberLength(Frame.MAX_BYTES)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .build())
                    .build()))
            .registerModule(new SimpleModule()
                    .addSerializer(byte[].class, new AttachmentWriter())
                    .addDeserializer(byte[].class, new AttachmentReader()));

    private RecordCodec() {}

    public static <T> List<byte[]> encode(Class<T> type, T value) {
        List<byte[]> pieces = new ArrayList<>();
        pieces.add(new byte[0]);
        try {
            pieces.set(0, MAPPER.writerFor(type).withAttribute(PIECES, pieces).writeValueAsBytes(value));
        } catch (IOException e) {
            throw SqlError.from(Throwables.getRootCause(e));
        }
        return pieces;
    }

    /// Fails with 08P01 unless `pieces` are a `type`.
    public static <T> T decode(Class<T> type, List<byte[]> pieces) {
        try {
            return requireNonNull(
                    MAPPER.readerFor(type).withAttribute(PIECES, pieces).readValue(pieces.getFirst()));
        } catch (IOException | RuntimeException e) {
            throw SqlError.of(SqlState.PROTOCOL_VIOLATION, "malformed message from another node")
                    .detail(e.getMessage())
                    .causedBy(e);
        }
    }

    @SuppressWarnings("unchecked") // Only this class sets the attribute.
    private static List<byte[]> piecesOf(DatabindContext context) {
        return (List<byte[]>) context.getAttribute(PIECES);
    }

    private static final class AttachmentWriter extends JsonSerializer<byte[]> {
        @Override
        public void serialize(byte[] bytes, JsonGenerator out, SerializerProvider context) throws IOException {
            List<byte[]> pieces = piecesOf(context);
            out.writeNumber(pieces.size());
            pieces.add(bytes);
        }
    }

    private static final class AttachmentReader extends JsonDeserializer<byte[]> {
        @Override
        public byte[] deserialize(JsonParser in, DeserializationContext context) throws IOException {
            return piecesOf(context).get(in.getIntValue());
        }
    }
}
