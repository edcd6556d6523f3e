package dev.mart.cli.differential;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// A table with enough rows for the engine to work on codes, in arrays and on all lanes. Each database computes the
/// rows from `id`, which counts from 1.
record LargeTable(String name, int rows, List<Column> columns) {
    /// The values of a `small` column are few and near 0, so no expression of them overflows or rounds.
    record Column(String name, Type type, String declaration, String value, boolean small) {}

    private static final List<Column> EXTREMES = List.of(
            extreme(Type.INTEGER, "bigint", "9223372036854775807 - {}"),
            extreme(Type.INTEGER, "bigint", "{} - 9223372036854775807 - 1"),
            extreme(Type.INTEGER, "bigint", "({} - 2) * 1000000000039"),
            extreme(Type.INTEGER, "integer", "{} * 4099 - 2"),
            extreme(Type.NUMERIC, "numeric(19,2)", "92233720368547758.07 - {} * 0.01"),
            extreme(Type.NUMERIC, "numeric", "round({} / 8.0, id / 9000 % 3)"),
            extreme(Type.DATE, "date", "CASE WHEN id % 9973 = 0 THEN 'infinity' ELSE date '2000-01-01' + {}::int END"));

    /// `keys` are columns of its own choosing, to which random ones are added.
    static LargeTable generate(String name, int rows, List<Column> keys, Dice dice) {
        List<Column> columns = new ArrayList<>(keys);
        for (Type type : Scope.concat(List.of(Type.values()), List.of(Type.INTEGER, Type.TEXT))) {
            columns.add(random("c" + columns.size(), type, dice.from(List.of(1, 3, 8, 8, 40, 250)), rows, dice));
        }
        for (Type type : List.of(Type.INTEGER, dice.from(List.of(Type.NUMERIC, Type.TEXT, Type.DATE)))) {
            columns.add(random("c" + columns.size(), type, dice.from(List.of(3000, 30_000, 90_000)), rows, dice));
        }
        for (Column extreme : dice.several(2, 2, () -> dice.from(EXTREMES))) {
            String value = extreme.value.replace("{}", numbers(dice.from(List.of(5, 40_000)), rows, dice));
            columns.add(new Column("c" + columns.size(), extreme.type, extreme.declaration, value, false));
        }
        return new LargeTable(name, rows, columns);
    }

    /// An expression for the numbers from 0 up to `spread`, in some order and with some pattern of NULLs.
    static String numbers(int spread, int rows, Dice dice) {
        String number = switch (dice.between(0, 5)) {
            case 0 -> "(id::bigint - 1) * %d / %d".formatted(spread, rows);
            case 1 -> scrambled("id / " + dice.between(2, 40), dice) + " % " + spread;
            default -> scrambled("id", dice) + " % " + spread;
        };
        String isNull = switch (dice.between(0, 7)) {
            case 0, 1 -> scrambled("id", dice) + " % " + dice.oneOf("2", "10") + " = 0";
            case 2 -> "id %s %d".formatted(dice.oneOf("<", ">"), dice.between(1, rows));
            case 3 -> "id = " + dice.between(1, rows);
            default -> "false";
        };
        return "(CASE WHEN NOT (%s) THEN %s END)".formatted(isNull, number);
    }

    /// `clause` closes the list of columns.
    String create(String kind, String clause) {
        return "CREATE %s %s (id integer, %s%s"
                .formatted(
                        kind,
                        name,
                        columns.stream()
                                .map(column -> column.name + " " + column.declaration)
                                .collect(Collectors.joining(", ")),
                        clause);
    }

    String insert(int firstId, int lastId) {
        return "INSERT INTO %s SELECT id, %s FROM generate_series(%d, %d) AS id"
                .formatted(name, String.join(", ", Lists.transform(columns, Column::value)), firstId, lastId);
    }

    List<Term> terms(Predicate<Column> wanted) {
        return columns.stream()
                .filter(wanted)
                .map(column -> Term.of(column.type, "{}.{}", name, column.name))
                .toList();
    }

    /// Its first values are among those that [Type] has literals for.
    private static Column random(String name, Type type, int spread, int rows, Dice dice) {
        String template = switch (type) {
            case INTEGER -> "{} - 1";
            case NUMERIC -> "{} * 0.5 - 1.5";
            case FLOAT -> "{} * 0.25 - 0.5";
            case TEXT ->
                "substr('aAabéa rather long string', 1 + {}::int % 6, 1 + {}::int % 5 * 4 / 3) || repeat('o' || {},"
                        + " least({} / 8, 1)::int)";
            case DATE -> "date '1999-12-31' + {}::int";
            case BOOLEAN -> "{} % 2 = 0";
        };
        boolean small = spread < 1000;
        return new Column(
                name,
                type,
                type == Type.INTEGER && !small ? "integer" : type.declaration(dice),
                template.replace("{}", numbers(spread, rows, dice)),
                small);
    }

    private static String scrambled(String number, Dice dice) {
        return "(%s)::bigint * (%s + %d) %% 1000003".formatted(number, number, dice.between(1000, 999_999));
    }

    private static Column extreme(Type type, String declaration, String template) {
        return new Column("", type, declaration, template, false);
    }
}
