package dev.mart.cli.differential;

import java.util.ArrayList;
import java.util.List;

/// Makes one query of a fact table and some of its dimensions, in a shape that has a fast path.
final class StarQuery {
    private final Dice dice;
    private final Scalars scalars;
    private final List<Term> columns = new ArrayList<>();
    private final List<Term> smallColumns = new ArrayList<>();
    private final List<Term> joinKeys = new ArrayList<>();
    private final Scope small = new Scope(smallColumns, List.of(), List.of());

    private StarQuery(Dice dice) {
        this.dice = dice;
        scalars = new Scalars(dice);
    }

    /// The facts have a column named after each dimension, for its `k`. A semicolon ends a query with a fixed order.
    static Sql generate(Dice dice, LargeTable facts, List<LargeTable> dimensions) {
        StarQuery query = new StarQuery(dice);
        if (dice.percent(12)) {
            return query.totalsOfEach(dice.from(dimensions), facts);
        }
        Sql from = query.from(facts, dimensions);
        Term id = Term.of(Type.INTEGER, "{}.id", facts.name());
        return switch (dice.between(0, 9)) {
            case 0, 1 -> query.sorted(from, id);
            case 2 -> query.windowed(from, id);
            default -> query.grouped(from);
        };
    }

    private Sql from(LargeTable facts, List<LargeTable> dimensions) {
        see(facts);
        Sql from = Sql.of(facts.name());
        for (LargeTable dimension : dimensions) {
            if (dice.percent(35)) {
                see(dimension);
                joinKeys.add(dice.percent(50) ? key(dimension) : foreignKey(facts, dimension));
                Scope own = new Scope(dimension.terms(LargeTable.Column::small), List.of(), List.of());
                String name = dimension.name();
                from = Sql.of(
                        "{}{}",
                        from,
                        Sql.of(
                                        " {} JOIN {} ON {}.k = {}.{}{}",
                                        dice.oneOf("INNER", "LEFT"),
                                        name,
                                        name,
                                        facts.name(),
                                        name,
                                        dice.percent(50)
                                                ? Sql.of(
                                                                " AND {}",
                                                                scalars.condition(dice.percent(85) ? own : small, 1))
                                                        .optional()
                                                : "")
                                .optional());
            }
        }
        return Sql.of(
                " FROM {} WHERE {}",
                from,
                dice.several(0, 2, this::condition).stream()
                        .reduce((left, right) -> Scalars.test("{} AND {}", left, right))
                        .orElse(Scalars.test("true")));
    }

    private void see(LargeTable table) {
        columns.addAll(table.terms(_ -> true));
        smallColumns.addAll(table.terms(LargeTable.Column::small));
    }

    private Term condition() {
        Term column = dice.from(columns);
        return switch (dice.between(0, 4)) {
            case 0 -> scalars.comparison(column, scalars.literal(column.type()));
            case 1 -> Scalars.test("({} OR {})", scalars.condition(small, 1), scalars.condition(small, 1));
            default -> scalars.condition(small, 2);
        };
    }

    private Term value() {
        return dice.percent(65) ? dice.from(columns) : computed();
    }

    private Term computed() {
        Term operand = dice.from(smallColumns);
        return switch (dice.between(0, 3)) {
            case 0 ->
                Term.of(
                        operand.type(),
                        "CASE WHEN {} THEN {} WHEN {} THEN {} ELSE {} END",
                        scalars.condition(small, 1),
                        dice.percent(50) ? operand : scalars.literal(operand.type()),
                        scalars.condition(small, 0),
                        scalars.value(small, operand.type(), 1),
                        scalars.literal(operand.type()));
            // It fails only for values that no row brings to it.
            case 1 -> {
                Term divisor = scalars.column(small, Type.INTEGER);
                yield Term.of(
                        Type.INTEGER,
                        "CASE WHEN {} <> 0 AND {} THEN 100 / {} END",
                        divisor,
                        scalars.condition(small, 1),
                        divisor);
            }
            default -> scalars.around(operand, small, 1);
        };
    }

    private Sql grouped(Sql from) {
        List<Term> keys = Scope.concat(
                dice.percent(30) ? joinKeys : List.of(), dice.several(0, dice.percent(70) ? 2 : 3, this::value));
        List<Term> items = Scope.concat(keys, dice.several(keys.isEmpty() ? 1 : 0, 3, this::aggregate));
        return Sql.of(
                "SELECT {}{}{}{}",
                Sql.list(items),
                from,
                keys.isEmpty() ? "" : Sql.of(" GROUP BY {}", Sql.list(keys)),
                dice.percent(30)
                        ? order(dice.percent(50) ? items : items.reversed()).optional()
                        : "");
    }

    /// Groups the facts by a dimension's rows, after the join or before it.
    private Sql totalsOfEach(LargeTable dimension, LargeTable facts) {
        see(facts);
        Term key = key(dimension);
        Term foreignKey = foreignKey(facts, dimension);
        Sql totals = Sql.list(dice.several(1, 3, this::aggregate));
        Scope own = new Scope(dimension.terms(LargeTable.Column::small), List.of(), List.of());
        Term label = scalars.column(own);
        return dice.percent(50)
                ? Sql.of(
                        "SELECT {}, {}, count(*), {} FROM {} LEFT JOIN {} ON {} = {} AND {} GROUP BY 1, 2",
                        key,
                        label,
                        totals,
                        dimension.name(),
                        facts.name(),
                        key,
                        foreignKey,
                        condition())
                : Sql.of(
                        "SELECT {}, t.* FROM (SELECT {} AS k, {} FROM {} GROUP BY 1) AS t JOIN {} ON {} = t.k WHERE {}",
                        label,
                        foreignKey,
                        totals,
                        facts.name(),
                        dimension.name(),
                        key,
                        scalars.condition(own, 1));
    }

    private static Term key(LargeTable dimension) {
        return dimension.terms(column -> column.name().equals("k")).getFirst();
    }

    private static Term foreignKey(LargeTable facts, LargeTable dimension) {
        return facts.terms(column -> column.name().equals(dimension.name())).getFirst();
    }

    private Term aggregate() {
        if (dice.percent(15)) {
            return new Aggregates(dice, scalars).grouped(small);
        }
        Term argument = value();
        return Term.of(
                argument.type(), "{}({}{})", function(argument.type()), dice.percent(8) ? "DISTINCT " : "", argument);
    }

    private String function(Type type) {
        return type == Type.BOOLEAN
                ? dice.oneOf("count", "bool_or")
                : type.isNumber() && dice.percent(50) ? "sum" : dice.oneOf("count", "min", "max");
    }

    private Sql sorted(Sql from, Term id) {
        List<Term> keys = Scope.concat(dice.several(1, 3, this::value), List.of(id));
        return Sql.of("SELECT {}, {}{}{}", Sql.list(keys), value(), from, order(keys));
    }

    private Sql order(List<Term> keys) {
        return Sql.of(
                " ORDER BY {}{};",
                Sql.list(keys.stream().map(scalars::sortKey).toList()),
                dice.oneOf(
                        " LIMIT 1", " LIMIT 10", " LIMIT 3000", " LIMIT 20 OFFSET 5000", " LIMIT 5 OFFSET 40000", ""));
    }

    /// PostgreSQL computes a frame afresh for each row if its start moves, so such frames are short.
    private Sql windowed(Sql from, Term id) {
        Term argument = value();
        Sql partition = dice.percent(25)
                ? Sql.NOTHING
                : Sql.of("PARTITION BY {} ", value()).optional();
        Sql peers = Sql.of("{}ORDER BY {}", partition, scalars.sortKey(value()));
        String function = function(argument.type());
        Sql call = switch (dice.between(0, 4)) {
            case 0 -> Sql.of("{}() OVER ({})", dice.oneOf("rank", "dense_rank"), peers);
            case 1 -> Sql.of("lag({}) OVER ({}, {})", argument, peers, id);
            case 2 -> Sql.of("{}({}) OVER ({})", function, argument, dice.percent(50) ? partition : peers);
            default ->
                Sql.of(
                        "{}({}) OVER ({}, {} ROWS BETWEEN {})",
                        function,
                        argument,
                        peers,
                        id,
                        dice.oneOf(
                                "UNBOUNDED PRECEDING AND CURRENT ROW",
                                "3 PRECEDING AND 1 PRECEDING",
                                "1 PRECEDING AND 2 FOLLOWING"));
        };
        return Sql.of("SELECT * FROM (SELECT {}, {}{}) AS w WHERE id % 23 = 0", id, call, from);
    }
}
