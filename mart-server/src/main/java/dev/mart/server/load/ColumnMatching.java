package dev.mart.server.load;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/// Pairs a file's columns with a table's: by name, or by position if the file has no header.
final class ColumnMatching {
    private ColumnMatching() {}

    static List<CellConverter> match(
            DataFile file, List<TargetColumn> table, boolean ignoreExtra, LoadListener listener) {
        List<Field> fields = file.fields(listener);
        List<String> names = table.stream().map(TargetColumn::name).toList();
        List<String> ownNames = ColumnNames.of(fields);
        boolean byPosition = Objects.equals(file.options().headerLine(), 0);
        Set<String> headers = new HashSet<>();
        Map<Integer, CellConverter> matched = new LinkedHashMap<>();
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            // Only the first of two equal headers means the column of that name.
            boolean exact = headers.add(field.header())
                    && names.contains(field.header())
                    && !matched.containsKey(names.indexOf(field.header()));
            int column = byPosition
                    ? i
                    : exact
                            ? names.indexOf(field.header())
                            : ColumnNames.find(ownNames.get(i), names).orElse(names.size());
            if (column < names.size() && !matched.containsKey(column)) {
                matched.put(column, new CellConverter(file, field, table.get(column), listener));
            } else if (!ignoreExtra) {
                throw SqlError.of(
                                SqlState.UNDEFINED_COLUMN,
                                "%s: the table has no column for \"%s\"",
                                file.name(),
                                field.header())
                        .detail("Its columns are " + String.join(", ", names) + ".")
                        .hint("Give --ignore-extra to leave such columns out.");
            }
        }
        if (matched.isEmpty()) {
            throw SqlError.of(SqlState.UNDEFINED_COLUMN, "%s has none of the table's columns", file.name())
                    .hint(Header.HINT);
        }
        List<String> missing = IntStream.range(0, names.size())
                .filter(column -> !matched.containsKey(column))
                .mapToObj(names::get)
                .toList();
        if (!missing.isEmpty()) {
            listener.notice(file.name() + ": these columns are not in the file and get their defaults: "
                    + String.join(", ", missing));
        }
        return List.copyOf(matched.values());
    }
}
