package dev.mart.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.io.ByteStreams;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A file to load, which is read several times. Its format is told from its first bytes, not from its name.
public final class DataFile {
    private static final int SNIFFED_BYTES = 4096;
    private static final Pattern JSON_START =
            Pattern.compile("\uFEFF?(?:\\s|(?://|```).*+)*+(?:\\[\\s*+)?\\{\\s*+[\"}]");

    interface Work<T extends @Nullable Object> {
        T run() throws IOException;
    }

    private final Path path;
    private final String name;
    private final ReadOptions options;
    private final Format format;
    private @Nullable Survey survey;

    /// Messages call the file by `name`.
    public DataFile(Path path, String name, ReadOptions options) throws IOException {
        this.path = path;
        this.name = name;
        this.options = options;
        if (Files.readAttributes(path, BasicFileAttributes.class).isDirectory()) {
            throw SqlError.of(SqlState.WRONG_OBJECT_TYPE, "%s is a folder", name)
                    .hint("Name the files in it.");
        }
        boolean gzip = FileBytes.isGzip(path);
        format = options.format() != null ? options.format() : explained(this::sniff);
        if (gzip && (format == Format.PARQUET || format == Format.XLSX)) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "%s: only text formats can be read from gzip", name)
                    .hint("Unpack the file.");
        }
    }

    private Format sniff() throws IOException {
        try (FileBytes file = new FileBytes(path)) {
            byte[] start = file.content().readNBytes(SNIFFED_BYTES);
            String hex = HexFormat.of().formatHex(start, 0, Math.min(start.length, 5));
            if (hex.startsWith("d0cf11e0")) {
                throw SqlError.unsupported("an xls or password-protected workbook")
                        .hint("Save it as xlsx or CSV.");
            }
            if (hex.equals("5041523115")) {
                return Format.PARQUET;
            }
            if (hex.startsWith("504b0304")) {
                return Format.XLSX;
            }
            return JSON_START.matcher(new String(start, options.encoding())).lookingAt() ? Format.JSONL : Format.CSV;
        }
    }

    public String name() {
        return name;
    }

    Format format() {
        return format;
    }

    ReadOptions options() {
        return options;
    }

    /// A label that the same data has under any name. It is of the unpacked bytes, as gzip stamps a file with the time.
    public String contentLabel() {
        return explained(() -> {
            try (FileBytes file = new FileBytes(path);
                    HashingInputStream hashed = new HashingInputStream(Hashing.sha256(), file.content())) {
                ByteStreams.exhaust(hashed);
                return "sha256:" + hashed.hash()
                        + (options.sheet() == null ? "" : ":" + options.sheet().toLowerCase(Locale.ROOT));
            }
        });
    }

    List<Field> fields(LoadListener listener) {
        List<Field> fields;
        if (survey != null || format == Format.JSONL) {
            fields = survey(listener).fields();
        } else {
            try (Pass pass = open()) {
                fields = pass.reader().fields();
            }
        }
        if (fields.isEmpty()) {
            throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "%s is empty", name);
        }
        return fields;
    }

    /// Reads the whole file when it is first called.
    Survey survey(LoadListener listener) {
        if (survey == null) {
            survey = new Survey(this, listener);
        }
        return survey;
    }

    Pass open() {
        return new Pass(explained(() -> switch (format) {
            case PARQUET -> closingOnFailure(new ParquetBytes(path), ParquetReader::new);
            case XLSX -> closingOnFailure(new SheetGrid(path, options.sheet()), grid -> new GridReader(grid, options));
            case CSV ->
                closingOnFailure(new FileBytes(path), file -> new GridReader(new CsvGrid(file, options), options));
            case JSONL -> closingOnFailure(new FileBytes(path), file -> new JsonReader(file, options));
        }));
    }

    private interface Opener<S> {
        RowReader open(S source) throws IOException;
    }

    private static <S extends Closeable> RowReader closingOnFailure(S source, Opener<S> opener) throws IOException {
        try {
            return opener.open(source);
        } catch (IOException | RuntimeException e) {
            try (source) {
                throw e;
            }
        }
    }

    private <T extends @Nullable Object> T explained(Work<T> work) {
        try {
            return work.run();
        } catch (IOException | RuntimeException e) {
            throw explain(e, 0);
        }
    }

    /// The libraries report damaged input with all kinds of exceptions.
    private SqlError explain(Exception failure, long lastGoodLine) {
        if (failure instanceof SqlError error) {
            return about(error);
        }
        Throwable cause = Throwables.getRootCause(failure);
        if (cause instanceof OutOfMemoryError error) {
            throw error;
        }
        String place = lastGoodLine == 0 ? "" : " after line " + lastGoodLine;
        if (cause instanceof CharacterCodingException) {
            return SqlError.of(
                            SqlState.CHARACTER_NOT_IN_REPERTOIRE,
                            "%s has bytes that are not %s%s",
                            name,
                            options.encoding(),
                            place)
                    .hint("Name its encoding, as in --encoding windows-1252 or --encoding UTF-16.")
                    .causedBy(failure);
        }
        return SqlError.of(
                        SqlState.BAD_COPY_FILE_FORMAT,
                        "%s is damaged or cut short%s: %s",
                        name,
                        place,
                        Objects.requireNonNullElse(
                                cause.getMessage(), cause.getClass().getSimpleName()))
                .causedBy(failure);
    }

    /// The error, with this file's name in front.
    SqlError about(SqlError error) {
        return error.getMessage().startsWith(name)
                ? error
                : SqlError.of(error.state(), "%s: %s", name, error.getMessage())
                        .detail(error.detail())
                        .hint(error.hint())
                        .causedBy(error);
    }

    /// One reading of the file, whose failures are [SqlError]s that name it.
    final class Pass implements AutoCloseable {
        private final RowReader reader;
        private final byte @Nullable [] nullText =
                options.nullText() == null ? null : options.nullText().getBytes(UTF_8);
        private long line;

        private Pass(RowReader reader) {
            this.reader = reader;
        }

        RowReader reader() {
            return reader;
        }

        /// Runs another way of reading on than [#next].
        <T extends @Nullable Object> T explained(Work<T> reading) {
            return DataFile.this.explained(reading);
        }

        /// See [RowReader#next].
        @Nullable
        Row next() {
            try {
                Row row = reader.next();
                if (row != null) {
                    line = row.line();
                    for (int cell = 0; nullText != null && cell < row.count(); cell++) {
                        if (row.holds(cell, nullText)) {
                            row.setNull(cell);
                        }
                    }
                }
                return row;
            } catch (IOException | RuntimeException e) {
                throw explain(e, line);
            }
        }

        @Override
        public void close() {
            try {
                reader.close();
            } catch (IOException e) {
                throw explain(e, line);
            }
        }
    }
}
