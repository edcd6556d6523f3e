package dev.mart.server.load;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads JSON objects that follow one another, or make up one array. Each key is a column, and a nested value is
/// kept as its JSON text.
final class JsonReader implements RowReader {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Row.MAX_BYTES)
                    .maxNameLength(1000)
                    .build())
            .build();

    private final FileBytes file;
    private final JsonParser parser;
    private final List<Field> fields = new ArrayList<>();
    private final Map<String, Field> byKey = new HashMap<>();
    private final Row row = new Row();

    JsonReader(FileBytes file, ReadOptions options) throws IOException {
        this.file = file;
        parser = JSON.createParser(file.text(options.encoding()));
    }

    @Override
    public @Nullable Row next() throws IOException {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getNestingDepth() == 1)) {
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            row.clear(parser.currentTokenLocation().getLineNr());
            if (token == JsonToken.START_OBJECT) {
                readObject();
            } else {
                row.refuse("the row is not a JSON object");
                parser.skipChildren();
            }
            return row;
        } catch (JsonProcessingException e) {
            throw SqlError.of(
                            SqlState.BAD_COPY_FILE_FORMAT,
                            "line %d is not JSON: %s",
                            parser.currentLocation().getLineNr(),
                            e.getOriginalMessage().replaceAll("(?s) \\((?:start marker|for \\w+ starting) at.*", ""))
                    .causedBy(e);
        }
    }

    private void readObject() throws IOException {
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            int cell = cellOf(key);
            if (!row.isNull(cell)) {
                row.refuse("the key \"" + key + "\" appears twice");
            }
            JsonToken value = parser.nextToken();
            if (value.isStructStart()) {
                row.setText(cell, nested());
            } else if (value != JsonToken.VALUE_NULL) {
                row.setText(
                        cell,
                        parser.getTextCharacters(),
                        parser.getTextOffset(),
                        parser.getTextOffset() + parser.getTextLength());
                if (value != JsonToken.VALUE_STRING) {
                    row.markExact(cell);
                }
            }
        }
    }

    private int cellOf(String key) {
        Field field = byKey.get(key);
        if (field == null) {
            if (fields.size() == Row.MAX_CELLS) {
                throw SqlError.of(
                        SqlState.TOO_MANY_COLUMNS, "the objects have more than %d different keys", Row.MAX_CELLS);
            }
            field = new Field(fields.size(), key, null);
            fields.add(field);
            byKey.put(key, field);
        }
        return field.index();
    }

    private String nested() throws IOException {
        StringWriter text = new StringWriter();
        int depth = parser.getParsingContext().getNestingDepth();
        try (JsonGenerator copy = JSON.createGenerator(text)) {
            copy.copyCurrentEventExact(parser);
            while (parser.getParsingContext().getNestingDepth() >= depth
                    && text.getBuffer().length() <= Row.MAX_BYTES) {
                parser.nextToken();
                copy.copyCurrentEventExact(parser);
            }
        }
        return text.toString();
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public double fraction() {
        return file.fraction();
    }

    @Override
    public void close() throws IOException {
        try (file) {
            parser.close();
        }
    }
}
