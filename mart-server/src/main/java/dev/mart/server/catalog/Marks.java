package dev.mart.server.catalog;

import dev.mart.common.catalog.Table;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The rules for a table's marks. A load label is a mark whose value is the time of the load.
public final class Marks {
    /// With its parts, a table's marks must fit one ZooKeeper reply.
    private static final int MAX_MARKS = 10_000;
    private static final int MAX_LABEL_LENGTH = 500;
    private static final int MAX_LENGTH = 10_000;
    private static final String LABEL_PREFIX = "label:";

    private Marks() {}

    /// The key of a label's mark.
    public static String ofLabel(String label) {
        if (label.isEmpty() || label.codePointCount(0, label.length()) > MAX_LABEL_LENGTH) {
            throw SqlError.of(
                    SqlState.INVALID_PARAMETER_VALUE, "a label must have from 1 to %d characters", MAX_LABEL_LENGTH);
        }
        return LABEL_PREFIX + label;
    }

    /// The labels that the table remembers, with the times of their loads.
    public static Map<String, Instant> labels(Table table) {
        return table.marks().entrySet().stream()
                .filter(mark -> mark.getKey().startsWith(LABEL_PREFIX))
                .collect(Collectors.toMap(
                        mark -> mark.getKey().substring(LABEL_PREFIX.length()),
                        mark -> Instant.ofEpochMilli(Long.parseLong(mark.getValue()))));
    }

    /// The time before which loads into the table may have been forgotten.
    public static Instant forgottenBefore(Table table) {
        return table.marks().size() < MAX_MARKS
                ? Instant.MIN
                : labels(table).values().stream().min(Instant::compareTo).orElse(Instant.EPOCH);
    }

    /// The table's marks with one changed. When there are too many, the oldest label is forgotten.
    static Map<String, String> set(Table table, String key, @Nullable String expected, @Nullable String value) {
        String name = table.definition().name();
        if (!Objects.equals(table.marks().get(key), expected)) {
            throw SqlError.of(
                    SqlState.SERIALIZATION_FAILURE,
                    "mark \"%s\" of table \"%s\" was changed by a concurrent transaction",
                    key,
                    name);
        }
        if (value != null && key.length() + value.length() > MAX_LENGTH) {
            throw SqlError.of(
                    SqlState.PROGRAM_LIMIT_EXCEEDED,
                    "a mark of table \"%s\" cannot have more than %d characters",
                    name,
                    MAX_LENGTH);
        }
        Map<String, String> marks = new HashMap<>(table.marks());
        marks.compute(key, (_, _) -> value);
        if (marks.size() > MAX_MARKS) {
            marks.remove(table.marks().entrySet().stream()
                    .filter(mark -> mark.getKey().startsWith(LABEL_PREFIX))
                    .min(Comparator.comparingLong(label -> Long.parseLong(label.getValue())))
                    .orElseThrow(() -> SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED,
                            "table \"%s\" cannot have more than %d marks",
                            name,
                            MAX_MARKS))
                    .getKey());
        }
        return marks;
    }
}
