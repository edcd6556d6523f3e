package dev.mart.server.http;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;

/// The API's JSON. Absent values are left out, and constants are in lower case.
final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Json() {}

    static JsonNode read(byte[] json) {
        try {
            return MAPPER.readTree(json);
        } catch (IOException e) {
            throw Problem.badRequest("the body is not JSON: "
                    + (e instanceof JacksonException syntax ? syntax.getOriginalMessage() : e.getMessage()));
        }
    }

    /// Ends with a newline, for the sake of terminals.
    static byte[] write(Object value) {
        try {
            return Bytes.concat(MAPPER.writeValueAsBytes(value), new byte[] {'\n'});
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
