package dev.mart.server.load;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.Iterator;
import java.util.Optional;

/// Reads delimited text. Spaces around a field that is not in quotes are dropped, and an empty field is NULL.
final class CsvGrid implements Grid {
    private final FileBytes file;
    private final CsvDialect dialect;
    private final Iterator<Row> rows;
    private Row target = new Row();

    CsvGrid(FileBytes file, ReadOptions options) throws IOException {
        this.file = file;
        BufferedReader text = file.text(options.encoding());
        dialect = CsvDialect.of(FileBytes.sample(text), options.delimiter());
        rows = dialect.reader().build(new Handler(), text).iterator();
    }

    @Override
    public boolean read(Row into) {
        target = into;
        try {
            return rows.hasNext() && rows.next() != null;
        } catch (CsvParseException e) {
            if (Throwables.getRootCause(e) instanceof SqlError error) {
                throw error;
            }
            throw SqlError.of(
                            SqlState.BAD_COPY_FILE_FORMAT,
                            "the row that starts on line %d is not CSV: %s",
                            into.line(),
                            Throwables.getRootCause(e).getMessage())
                    .hint("A field that starts with a quote must end with one, and the quotes inside it must be"
                            + " doubled.")
                    .causedBy(e);
        }
    }

    @Override
    public double fraction() {
        return file.fraction();
    }

    @Override
    public Optional<Character> delimiter() {
        return Optional.of(dialect.delimiter());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private final class Handler extends AbstractBaseCsvCallbackHandler<Row> {
        @Override
        protected void handleBegin(long line) {
            target.clear(line);
        }

        @Override
        protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
            int from = offset;
            int to = offset + length;
            while (!quoted && from < to && chars[from] == ' ') {
                from++;
            }
            while (!quoted && from < to && chars[to - 1] == ' ') {
                to--;
            }
            if (from == to && (!quoted || dialect.quotesAll())) {
                target.setNull(index);
            } else {
                target.setText(index, chars, from, to);
            }
        }

        @Override
        protected Row buildRecord() {
            return target;
        }
    }
}
