package dev.mart.server.load;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.SqlType;
import dev.mart.engine.function.QuotingFunctions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The table that fits some files. It has every column that any of them has.
record NewTable(List<TargetColumn> columns, String ddl) {
    static NewTable infer(TableName table, List<DataFile> files, LoadOptions options, LoadListener listener) {
        List<String> names = new ArrayList<>();
        ListMultimap<Integer, TypeInference.Source> sources = ArrayListMultimap.create();
        for (DataFile file : files) {
            List<Field> fields = file.fields(listener);
            List<String> earlier = List.copyOf(names);
            List<String> own = ColumnNames.of(fields);
            for (int i = 0; i < fields.size(); i++) {
                int column = ColumnNames.find(own.get(i), earlier).orElse(names.size());
                if (column == names.size()) {
                    names.add(own.get(i));
                }
                sources.put(column, new TypeInference.Source(file, fields.get(i)));
            }
        }
        Map<String, SqlType> given = new HashMap<>();
        options.types().forEach((name, type) -> given.put(require(name, names, "--type"), type));
        List<String> fragmentBy = options.fragmentBy().stream()
                .map(name -> QuotingFunctions.identifier(require(name, names, "--fragment-by")))
                .toList();
        List<TargetColumn> columns = new ArrayList<>();
        for (String name : names) {
            SqlType type = given.get(name);
            columns.add(new TargetColumn(
                    name,
                    type != null ? type : TypeInference.infer(name, sources.get(columns.size()), listener),
                    false));
        }
        return new NewTable(
                columns,
                (options.dimension() ? "CREATE DIMENSION TABLE " : "CREATE TABLE ")
                        + table
                        + columns.stream()
                                .map(column -> QuotingFunctions.identifier(column.name()) + " "
                                        + TypeNames.print(column.type()))
                                .collect(joining(",\n    ", " (\n    ", "\n)"))
                        + (fragmentBy.isEmpty() ? "" : " FRAGMENT BY (" + String.join(", ", fragmentBy) + ")"));
    }

    private static String require(String name, List<String> names, String option) {
        return names.get(ColumnNames.find(name, names)
                .orElseThrow(() -> SqlError.of(
                                SqlState.UNDEFINED_COLUMN, "%s names \"%s\", which is not a column", option, name)
                        .hint("The columns are " + String.join(", ", names) + ".")));
    }
}
