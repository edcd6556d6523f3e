package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.function.QuotingFunctions;
import dev.mart.engine.value.ByteOutput;
import dev.mart.server.copy.CopySource;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Finds the rows of a file whose primary key the table or an earlier row has, so that they can be rejected. The
/// keys go to a temporary table, where the database compares them as it would in the load.
final class TakenKeys {
    private static final int MAX_ROWS = 1_000_000;
    private static final String STAGE = "pg_temp.mart_load_keys";

    private final Destination destination;
    private final TableName table;
    private final List<String> key;

    private TakenKeys(Destination destination, TableName table, List<String> key) {
        this.destination = destination;
        this.table = table;
        this.key = key;
    }

    /// Empty if the table has no primary key, or the user may not read it.
    static Optional<TakenKeys> of(Destination destination, TableName table) {
        List<String> key = destination
                .query("SELECT attname FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_index ON indrelid = attrelid"
                        + " AND attnum = ANY (indkey)"
                        + " WHERE indisprimary AND indrelid = to_regclass(%s) AND has_table_privilege(indrelid, 'SELECT')"
                                .formatted(QuotingFunctions.literal(table.toString())))
                .stream()
                .map(List::getFirst)
                .toList();
        return key.isEmpty() ? Optional.empty() : Optional.of(new TakenKeys(destination, table, key));
    }

    /// The places of such rows among the good `rows`, from 0 and in order. None if a key column is not in the file.
    long[] among(CopyRows rows) {
        List<TargetColumn> columns = rows.columns();
        List<TargetColumn> keyColumns =
                columns.stream().filter(column -> key.contains(column.name())).toList();
        if (keyColumns.size() < key.size()) {
            return new long[0];
        }
        var _ = destination.query("CREATE TEMPORARY TABLE %s (place bigint, %s)"
                .formatted(
                        STAGE,
                        each(
                                ", ",
                                i -> "k" + i + " "
                                        + TypeNames.print(keyColumns.get(i).type()))));
        var _ = destination.copyIn(
                "COPY " + STAGE + " FROM STDIN",
                new NumberedKeys(
                        rows, columns.stream().map(keyColumns::contains).toList()));
        List<List<String>> places = destination.query("""
            SELECT place FROM (SELECT place, row_number() OVER (PARTITION BY %2$s ORDER BY place) AS turn FROM %1$s) AS s WHERE turn > 1
            UNION SELECT s.place FROM %1$s AS s JOIN %3$s AS t ON %4$s
            ORDER BY 1 LIMIT %5$s
            """.formatted(
                STAGE,
                each(", ", i -> "k" + i),
                table,
                each(
                        " AND ",
                        i -> "s.k" + i + " = t."
                                + QuotingFunctions.identifier(keyColumns.get(i).name())),
                MAX_ROWS + 1));
        var _ = destination.query("DROP TABLE " + STAGE);
        if (places.size() > MAX_ROWS) {
            throw SqlError.of(SqlState.UNIQUE_VIOLATION, "more than %,d rows have a key that is taken", MAX_ROWS)
                    .hint("Load the file into a table of its own, and use INSERT ... ON CONFLICT.");
        }
        return places.stream().mapToLong(row -> Long.parseLong(row.getFirst())).toArray();
    }

    private String each(String separator, IntFunction<String> ofKeyColumn) {
        return IntStream.range(0, key.size()).mapToObj(ofKeyColumn).collect(Collectors.joining(separator));
    }

    /// Cuts each line down to its number and its key's fields.
    private static final class NumberedKeys implements CopySource {
        private final CopyRows rows;
        private final List<Boolean> isKey;
        private final ByteOutput keys = new ByteOutput();
        private long place;

        NumberedKeys(CopyRows rows, List<Boolean> isKey) {
            this.rows = rows;
            this.isKey = isKey;
        }

        @Override
        public byte @Nullable [] next() {
            byte[] lines = rows.next();
            if (lines == null) {
                return null;
            }
            keys.clear();
            for (int at = 0; at < lines.length; ) {
                keys.write(Long.toString(place++));
                for (boolean wanted : isKey) {
                    int start = at;
                    while (lines[at] != '\t' && lines[at] != '\n') {
                        at++;
                    }
                    if (wanted) {
                        keys.writeByte('\t');
                        keys.write(lines, start, at);
                    }
                    at++;
                }
                keys.writeByte('\n');
            }
            return Arrays.copyOf(keys.bytes(), keys.size());
        }
    }
}
