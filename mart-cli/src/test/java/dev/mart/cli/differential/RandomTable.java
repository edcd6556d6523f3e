package dev.mart.cli.differential;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// A table of a few rows with NULLs, and duplicate and dangling keys. Each has a unique `id`, the keys `k` and `j`,
/// and a few other columns.
record RandomTable(
        String name,
        SequencedMap<String, Type> columns,
        String definition,
        List<String> rows,
        Map<Placement, String> clauses) {
    enum Placement {
        DIMENSION,
        /// On `k`, as are all others so placed.
        CO_FRAGMENTED,
        FRAGMENTED_OTHERWISE
    }

    static RandomTable generate(String name, Dice dice) {
        SequencedMap<String, Type> columns = new LinkedHashMap<>();
        columns.put("k", dice.percent(85) ? Type.INTEGER : Type.NUMERIC);
        columns.put("j", dice.percent(50) ? Type.INTEGER : Type.TEXT);
        for (String column : List.of("a", "b", "c")) {
            columns.put(column, dice.from(List.of(Type.values())));
        }
        List<String> definitions = Lists.newArrayList("id integer");
        List<Supplier<String>> values = new ArrayList<>();
        columns.forEach((column, type) -> {
            int nullChance = dice.percent(4) ? 100 : dice.from(List.of(0, 10, 10, 30));
            definitions.add(
                    column + " " + type.declaration(dice) + (nullChance == 0 && dice.percent(50) ? " NOT NULL" : ""));
            values.add(() -> dice.percent(nullChance) ? "NULL" : type.sample(dice));
        });
        columns.putFirst("id", Type.INTEGER);
        int size = dice.percent(6) ? 0 : dice.between(1, dice.percent(70) ? 10 : 24);
        List<String> rows = IntStream.rangeClosed(1, size)
                .mapToObj(id ->
                        values.stream().map(Supplier::get).collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .toList();
        Map<Placement, String> clauses = Map.of(
                Placement.DIMENSION, dice.oneOf(")", ", PRIMARY KEY (id))"),
                Placement.CO_FRAGMENTED, dice.oneOf(") FRAGMENT BY (k)", ") FRAGMENT BY (k) SORT BY (k)"),
                Placement.FRAGMENTED_OTHERWISE,
                        dice.oneOf(")", ") FRAGMENT BY (id)", ") FRAGMENT BY (j)", ") FRAGMENT BY (k, j) SORT BY (a)"));
        return new RandomTable(name, columns, String.join(", ", definitions), rows, clauses);
    }

    /// The statements that make the table. A larger one is loaded in two parts.
    List<String> script(Placement placement) {
        String create = "CREATE %sTABLE %s (%s%s"
                .formatted(
                        placement == Placement.DIMENSION ? "DIMENSION " : "", name, definition, clauses.get(placement));
        return Stream.concat(
                        Stream.of(create),
                        Lists.partition(rows, 12).stream()
                                .map(part -> "INSERT INTO " + name + " VALUES " + String.join(", ", part)))
                .toList();
    }
}
