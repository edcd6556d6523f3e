package dev.mart.server.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Reads the table in a grid, without its title, blank rows, repeated headers and footer.
final class GridReader implements RowReader {
    private static final int SAMPLE_ROWS = 100;
    private static final Pattern TOTAL =
            Pattern.compile("(?i)(?:(?:grand )?totals?|sum|summe|gesamt|gesamtergebnis|totale|totaal):?");

    private final Grid grid;
    private final ReadOptions options;
    private final boolean delimited;
    private final List<String> notices = new ArrayList<>();
    private final Deque<Row> ahead = new ArrayDeque<>();
    private final Deque<Row> spare = new ArrayDeque<>();
    private final List<Field> fields;
    private final BitSet named = new BitSet();
    private final byte[][] headers;
    private @Nullable Row current;
    private boolean ended;
    private boolean repeatedHeader;

    GridReader(Grid grid, ReadOptions options) throws IOException {
        this.grid = grid;
        this.options = options;
        delimited = grid.delimiter().isPresent();
        fields = readHeader();
        fields.forEach(field -> named.set(field.index()));
        headers = fields.stream().map(field -> field.header().getBytes(UTF_8)).toArray(byte[][]::new);
    }

    private List<Field> readHeader() throws IOException {
        Integer line = options.headerLine();
        fill(1);
        while (line != null && !ahead.isEmpty() && ahead.getFirst().line() < line) {
            spare.add(ahead.removeFirst());
            fill(1);
        }
        for (long bytes = 0;
                bytes < Row.MAX_BYTES && ahead.size() < SAMPLE_ROWS && !ended;
                bytes += ahead.getLast().bytes().length) {
            fill(ahead.size() + 1);
        }
        if (line != null && line > 0 && (ahead.isEmpty() || ahead.getFirst().line() != line)) {
            throw SqlError.of(SqlState.BAD_COPY_FILE_FORMAT, "there are no names on line %d", line)
                    .hint(Header.HINT);
        }
        if (ahead.isEmpty()) {
            return List.of();
        }
        if (line != null) {
            return line > 0
                    ? Header.given(ahead.removeFirst(), List.copyOf(ahead))
                    : Header.numbered(
                            delimited
                                    ? ahead.getFirst().count()
                                    : ahead.stream().mapToInt(Row::count).max().orElseThrow());
        }
        int titles = Header.find(List.copyOf(ahead));
        for (int title = 0; title < titles; title++) {
            ahead.removeFirst();
        }
        Row header = ahead.removeFirst();
        if (titles > 0) {
            notices.add("the columns' names are on line " + header.line() + "; the lines above it were skipped");
        }
        return Header.checked(header, List.copyOf(ahead));
    }

    /// Reads until this many rows wait, or the grid ends.
    private void fill(int rows) throws IOException {
        while (ahead.size() < rows && !ended) {
            Row row = spare.isEmpty() ? new Row() : spare.removeLast();
            ended = !grid.read(row);
            (ended || (row.isBlank(0) && row.filled() == 0) ? spare : ahead).addLast(row);
        }
    }

    @Override
    public @Nullable Row next() throws IOException {
        Row row = advance();
        while (row != null && isHeader(row)) {
            if (!repeatedHeader) {
                notices.add("the header is repeated, first on line " + row.line() + "; those lines were skipped");
            }
            repeatedHeader = true;
            row = advance();
        }
        if (row != null) {
            checkTotal(row);
            checkWidth(row);
        }
        return row;
    }

    private @Nullable Row advance() throws IOException {
        if (current != null) {
            spare.addLast(current);
        }
        int footer = Objects.requireNonNullElse(options.footer(), 0);
        fill(footer + 2);
        current = ahead.size() > footer ? ahead.removeFirst() : null;
        return current;
    }

    private boolean isHeader(Row row) {
        for (int field = 0; field < headers.length; field++) {
            if (!row.holds(fields.get(field).index(), headers[field])) {
                return false;
            }
        }
        return headers.length > 1;
    }

    /// Loading a row of totals would double every sum, and dropping a row of data would lose it.
    private void checkTotal(Row row) {
        if (ahead.isEmpty() && options.footer() == null && fields.size() > 1) {
            String first = IntStream.range(0, row.count())
                    .filter(cell -> !row.isBlank(cell))
                    .mapToObj(row::text)
                    .findFirst()
                    .orElse("");
            if (TOTAL.matcher(first).matches()) {
                throw SqlError.of(
                                SqlState.BAD_COPY_FILE_FORMAT,
                                "the last row, on line %d, starts with \"%s\" and may hold totals",
                                row.line(),
                                first)
                        .hint("Give --footer 1 to leave it out, or --footer 0 to load it.");
            }
        }
    }

    private void checkWidth(Row row) {
        if (delimited && row.count() < named.length()) {
            row.refuse("the row has " + row.count() + " of " + named.length() + " fields");
        }
        for (int cell = named.nextClearBit(0); cell < row.count(); cell = named.nextClearBit(cell + 1)) {
            if (!row.isBlank(cell)) {
                row.refuse("the row has a value in column " + (cell + 1) + ", which has no name");
            }
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public double fraction() {
        return grid.fraction();
    }

    @Override
    public List<String> notices() {
        return notices;
    }

    @Override
    public boolean suggestsDecimalComma() {
        return grid.delimiter().equals(Optional.of(';'));
    }

    @Override
    public void close() throws IOException {
        grid.close();
    }
}
