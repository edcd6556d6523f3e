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
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads JSON objects that follow one another, or make up one array. Each key is a column, and a nested value is
/// kept as its JSON text. Where each line is an object, each has its own parser, so a broken one is only a bad row.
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
    /// Null if objects may span lines.
    private final @Nullable TextLines lines;

    private final List<Field> fields = new ArrayList<>();
    private final Map<String, Field> byKey = new HashMap<>();
    private final Row row = new Row();

    private JsonParser parser;
    private @Nullable SqlError firstBroken;

    JsonReader(FileBytes file, ReadOptions options) throws IOException {
        this.file = file;
        BufferedReader text = file.text(options.encoding());
        lines = hasAnObjectOnEachLine(FileBytes.sample(text)) ? new TextLines(text) : null;
        parser = lines == null ? JSON.createParser(text) : JSON.createParser("");
    }

    /// Most lines must be whole objects, and none may look like a piece of a longer value.
    private static boolean hasAnObjectOnEachLine(String sample) {
        List<String> lines = sample.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        return lines.stream()
                        .noneMatch(line -> line.startsWith("[")
                                || line.startsWith("}")
                                || line.startsWith("\"")
                                || line.startsWith("/*"))
                && 2
                                * lines.stream()
                                        .filter(line -> line.startsWith("{") && line.endsWith("}"))
                                        .count()
                        >= lines.size();
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (lines != null) {
            return nextInLines(lines);
        }
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.END_ARRAY
                    || (token == JsonToken.START_ARRAY
                            && parser.getParsingContext().getNestingDepth() == 1)) {
                token = parser.nextToken();
            }
            return token == null
                    ? null
                    : readValue(parser.currentTokenLocation().getLineNr());
        } catch (JsonProcessingException e) {
            throw notJson(parser.currentLocation().getLineNr(), e);
        }
    }

    private @Nullable Row nextInLines(TextLines text) throws IOException {
        int knownFields = fields.size();
        try {
            while (!parser.hasCurrentToken()) {
                parser.close();
                if (!text.advance()) {
                    if (fields.isEmpty() && firstBroken != null) {
                        throw firstBroken;
                    }
                    return null;
                }
                parser = JSON.createParser(text.chars(), text.start(), text.end() - text.start());
                parser.nextToken();
            }
            Row read = readValue(text.number());
            // What follows an object on its line may yet spoil it.
            parser.nextToken();
            return read;
        } catch (JsonProcessingException e) {
            firstBroken = firstBroken == null ? notJson(text.number(), e) : firstBroken;
            while (fields.size() > knownFields) {
                byKey.remove(fields.removeLast().header());
            }
            parser.clearCurrentToken();
            row.clear(text.number());
            row.refuse("the line is not JSON: " + reason(e));
            row.setText(0, text.chars(), text.start(), text.end());
            return row;
        }
    }

    private Row readValue(long line) throws IOException {
        row.clear(line);
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            readObject();
        } else {
            row.refuse("the row is not a JSON object");
            parser.skipChildren();
        }
        return row;
    }

    private static SqlError notJson(long line, JsonProcessingException failure) {
        return SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "line %d is not JSON: %s", line, reason(failure))
                .causedBy(failure);
    }

    private static String reason(JsonProcessingException failure) {
        return failure.getOriginalMessage().replaceAll("(?s) \\((?:start marker|for \\w+ starting) at.*", "");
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
