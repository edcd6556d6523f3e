package dev.mart.cli.differential;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Makes one query that reads two to six tables, and has one right answer.
final class RandomQuery {
    private static final int MAX_DEPTH = 2;

    /// A query whose columns are named `c1`, `c2` and so on.
    private record Select(Sql sql, List<Type> types) {}

    private record From(Sql sql, Scope scope) {}

    private final Dice dice;
    private final List<RandomTable> tables;
    private final Scalars scalars;
    private final Aggregates aggregates;
    /// The columns of the common table `w`, if the query has one.
    private List<Type> commonTable = List.of();

    private int tablesLeft;
    private int aliases;
    private int depth;

    private RandomQuery(Dice dice, List<RandomTable> tables, int tableCount) {
        this.dice = dice;
        this.tables = tables;
        scalars = new Scalars(dice);
        aggregates = new Aggregates(dice, scalars);
        tablesLeft = tableCount;
    }

    /// The query's rows have a fixed order if it ends with a semicolon.
    static Sql generate(Dice dice, List<RandomTable> tables) {
        int tableCount = dice.from(List.of(2, 2, 3, 3, 3, 4, 4, 5, 6));
        while (true) {
            RandomQuery query = new RandomQuery(dice, tables, tableCount);
            Select select = dice.percent(8) ? query.withCommonTable() : query.query(Scope.EMPTY);
            if (query.tablesLeft == 0) {
                return dice.percent(25)
                        ? Sql.of(
                                        "{}{};",
                                        select.sql(),
                                        query.totalOrder(select.types().size(), dice.percent(50)))
                                .orSimply(select.sql())
                        : select.sql();
            }
        }
    }

    private Select withCommonTable() {
        Select common = nested(() -> query(Scope.EMPTY));
        commonTable = common.types();
        Select body = query(Scope.EMPTY);
        return new Select(
                Sql.of("WITH w AS ({}) {}", common.sql(), body.sql())
                        .orSimply(body.sql())
                        .orSimply(common.sql()),
                body.types());
    }

    private Select query(Scope outer) {
        if (tablesLeft < 2 || !dice.percent(10)) {
            return select(outer, List.of());
        }
        tablesLeft--;
        Select left = select(outer, List.of());
        tablesLeft++;
        Select right = select(outer, left.types());
        String operator =
                dice.oneOf("UNION", "UNION ALL", "UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL");
        return new Select(
                Sql.of("({}) {} ({})", left.sql(), operator, right.sql())
                        .orSimply(left.sql())
                        .orSimply(right.sql()),
                left.types());
    }

    /// `wanted` gives the types of the columns, or is empty to leave them to chance.
    private Select select(Scope outer, List<Type> wanted) {
        From from = from(outer);
        Scope scope = from.scope().within(outer);
        Sql tail = Sql.of(" FROM {}{}", from.sql(), where(scope, outer));
        if (dice.percent(28)) {
            Grouping grouping = grouping(scope, tail.toString().contains(" WHERE "));
            scope = grouping.scope();
            tail = Sql.of("{}{}", tail, grouping.clauses());
        }
        List<Term> items = items(scope, wanted);
        Sql list = Sql.list(IntStream.range(0, items.size())
                .mapToObj(i -> Sql.of("{} AS c{}", items.get(i), i + 1))
                .toList());
        List<Type> types = items.stream().map(Term::type).toList();
        if (dice.percent(3)) {
            return new Select(
                    Sql.of(
                            "SELECT * FROM (SELECT DISTINCT ON (1) {}{}{}) AS d",
                            list,
                            tail,
                            totalOrder(items.size(), false)),
                    types);
        }
        return new Select(
                Sql.of("SELECT {}{}{}", dice.percent(10) ? Sql.of("DISTINCT ").optional() : "", list, tail), types);
    }

    private List<Term> items(Scope scope, List<Type> wanted) {
        if (!wanted.isEmpty()) {
            return wanted.stream().map(type -> scalars.value(scope, type, 1)).toList();
        }
        List<Term> items = new ArrayList<>(dice.several(
                1, 3, () -> dice.percent(75) ? scalars.column(scope) : scalars.value(scope, Type.any(dice), 2)));
        if (mayNest() && dice.percent(15)) {
            items.add(dice.percent(60) ? scalarSubquery(scope, Type.any(dice)) : subqueryCondition(scope));
        }
        if (dice.percent(18)) {
            if (dice.percent(50)) {
                items.add(aggregates.overRows(scope, List.copyOf(items)));
            } else {
                items.addAll(dice.several(1, 2, () -> aggregates.overPeers(scope)));
            }
        }
        return items;
    }

    private record Grouping(Sql clauses, Scope scope) {}

    private Grouping grouping(Scope rows, boolean filtered) {
        List<Term> keys = dice.several(
                0,
                2,
                () -> !rows.keys().isEmpty() && dice.percent(30)
                        ? dice.from(rows.keys())
                        : scalars.varying(rows.within(Scope.EMPTY)));
        List<Term> results = new ArrayList<>(dice.several(1, 3, () -> aggregates.grouped(rows)));
        Sql groupBy = keys.isEmpty() ? Sql.NOTHING : Sql.of(" GROUP BY {}", Sql.list(keys));
        if (!keys.isEmpty() && dice.percent(20)) {
            if (filtered) {
                // PostgreSQL 15 takes a key that WHERE fixes to be constant even where a set makes it NULL, and then
                // skips it in DISTINCT and ORDER BY.
                keys = keys.stream()
                        .map(key -> Term.of(key.type(), "coalesce({})", key))
                        .toList();
            }
            groupBy = Sql.of(
                            dice.oneOf(
                                    " GROUP BY ROLLUP ({})", " GROUP BY CUBE ({})", " GROUP BY GROUPING SETS ({}, ())"),
                            Sql.list(keys))
                    .orSimply(groupBy);
            results.add(Term.of(Type.INTEGER, "grouping({})", Sql.list(keys)));
        }
        Scope groups = new Scope(Scope.concat(keys, results), List.of(), rows.outer());
        Sql having = dice.percent(20)
                ? Sql.of(
                                " HAVING {}",
                                mayNest() && dice.percent(30)
                                        ? subqueryCondition(new Scope(keys, List.of(), List.of()), groups)
                                        : scalars.condition(groups, 1))
                        .optional()
                : Sql.NOTHING;
        return new Grouping(Sql.of("{}{}", groupBy, having), groups);
    }

    private Sql where(Scope scope, Scope outer) {
        List<Term> conditions = new ArrayList<>();
        if (!outer.own().isEmpty() && dice.percent(85)) {
            List<Term> pair = scalars.joinable(outer, scope.within(Scope.EMPTY));
            conditions.add(
                    dice.percent(75)
                            ? Scalars.test("{} = {}", pair.getLast(), pair.getFirst())
                            : scalars.comparison(pair.getLast(), pair.getFirst()));
        }
        if (dice.percent(30)) {
            conditions.add(scalars.condition(scope, 2));
        }
        if (mayNest() && dice.percent(65)) {
            Term subquery = subqueryCondition(scope);
            conditions.add(
                    dice.percent(85) ? subquery : Scalars.test("({} OR {})", subquery, scalars.condition(scope, 0)));
        }
        return conditions.stream()
                .reduce(RandomQuery::and)
                .map(all -> Sql.of(" WHERE {}", all).optional())
                .orElse(Sql.NOTHING);
    }

    private From from(Scope outer) {
        From from = relation(outer, Scope.EMPTY);
        while (tablesLeft > 0 && dice.percent(depth == 0 ? 75 : 30)) {
            from = join(from, outer);
        }
        return from;
    }

    private From join(From left, Scope outer) {
        String kind = dice.oneOf(
                "INNER", "INNER", "INNER", "LEFT", "LEFT", "LEFT", "RIGHT", "RIGHT", "FULL", "FULL", "CROSS", "CROSS");
        boolean mayBeLateral = !kind.equals("RIGHT") && !kind.equals("FULL");
        From right = relation(outer, mayBeLateral ? left.scope() : Scope.EMPTY);
        if (tablesLeft > 0 && dice.percent(12)) {
            right = join(right, outer);
        }
        Scope both = left.scope().beside(right.scope());
        Sql on = kind.equals("CROSS")
                ? Sql.NOTHING
                : Sql.of(" ON {}", joinCondition(left.scope(), right.scope(), both.within(outer), kind.equals("FULL")));
        return new From(
                Sql.of("({} {} JOIN {}{})", left.sql(), kind, right.sql(), on)
                        .orSimply(left.sql())
                        .orSimply(right.sql()),
                both);
    }

    /// PostgreSQL runs a FULL join only if it has an equality.
    private Term joinCondition(Scope left, Scope right, Scope both, boolean needsEquality) {
        List<Term> pair = scalars.joinable(left, right);
        Term condition = switch (needsEquality ? 0 : dice.between(0, 11)) {
            case 1 -> scalars.comparison(pair.getFirst(), pair.getLast());
            case 2 -> Scalars.test("({} IS NOT DISTINCT FROM {})", pair.getFirst(), pair.getLast());
            case 3 -> Scalars.test("({} OR {})", scalars.equality(left, right), scalars.equality(left, right));
            default -> Scalars.test("{} = {}", pair.getFirst(), pair.getLast());
        };
        if (dice.percent(10)) {
            condition = and(condition, scalars.equality(left, right));
        }
        if (mayNest() && dice.percent(4)) {
            return and(condition, subqueryCondition(both));
        }
        return dice.percent(25) ? and(condition, scalars.condition(both, 1)) : condition;
    }

    /// A table or a subquery, which may read the columns of `lateral`.
    private From relation(Scope outer, Scope lateral) {
        String alias = "r" + ++aliases;
        if (!commonTable.isEmpty() && dice.percent(60)) {
            tablesLeft--;
            return new From(Sql.of("w AS {}", alias), derived(alias, commonTable));
        }
        if (depth < MAX_DEPTH && dice.percent(18)) {
            boolean isLateral = !lateral.own().isEmpty() && dice.percent(40);
            Select select =
                    nested(() -> query(isLateral ? lateral.within(outer) : dice.percent(20) ? outer : Scope.EMPTY));
            Sql limit =
                    dice.percent(20) ? totalOrder(select.types().size(), true).optional() : Sql.NOTHING;
            return new From(
                    Sql.of("{}({}{}) AS {}", isLateral ? "LATERAL " : "", select.sql(), limit, alias),
                    derived(alias, select.types()));
        }
        tablesLeft--;
        RandomTable table = dice.from(tables);
        List<Term> columns = table.columns().entrySet().stream()
                .map(column -> Term.of(column.getValue(), "{}.{}", alias, column.getKey()))
                .toList();
        return new From(
                Sql.of("{} AS {}", table.name(), alias),
                new Scope(columns, List.of(columns.get(dice.percent(80) ? 1 : 0)), List.of()));
    }

    private static Scope derived(String alias, List<Type> types) {
        return new Scope(
                IntStream.range(0, types.size())
                        .mapToObj(i -> Term.of(types.get(i), "{}.c{}", alias, i + 1))
                        .toList(),
                List.of(),
                List.of());
    }

    private Term subqueryCondition(Scope scope) {
        return subqueryCondition(scope, scope);
    }

    /// The subquery may read `visible`, and is compared with a column of `operands`.
    private Term subqueryCondition(Scope visible, Scope operands) {
        Term operand =
                !operands.keys().isEmpty() && dice.percent(40) ? dice.from(operands.keys()) : scalars.column(operands);
        Scope sometimesVisible = dice.percent(35) ? visible : Scope.EMPTY;
        return switch (dice.between(0, 9)) {
            case 0, 1, 2, 3 ->
                Scalars.test("{}EXISTS ({})", dice.oneOf("", "NOT "), subquery(visible, List.of(Type.INTEGER)));
            case 4, 5, 6 ->
                Scalars.test(
                        "({} {}IN ({}))",
                        operand,
                        dice.oneOf("", "NOT "),
                        subquery(sometimesVisible, List.of(operand.type())));
            case 7 -> {
                Term second = scalars.column(operands);
                yield Scalars.test(
                        "(({}, {}) {}IN ({}))",
                        operand,
                        second,
                        dice.oneOf("", "NOT "),
                        subquery(sometimesVisible, List.of(operand.type(), second.type())));
            }
            case 8 ->
                Scalars.test(
                        "({} {} {} ({}))",
                        operand,
                        dice.oneOf("=", "<>", "<", ">="),
                        dice.oneOf("ANY", "ALL"),
                        subquery(sometimesVisible, List.of(operand.type())));
            default -> scalars.comparison(operand, scalarSubquery(visible, operand.type()));
        };
    }

    private Term scalarSubquery(Scope visible, Type type) {
        Scope outer = dice.percent(70) ? visible : Scope.EMPTY;
        if (dice.percent(25)) {
            return Term.of(type, "({} ORDER BY {} LIMIT 1)", subquery(outer, List.of(type)), scalars.sortKey(1));
        }
        return nested(() -> {
            From from = from(outer);
            Scope scope = from.scope().within(outer);
            Term result = aggregates.grouped(scope);
            Scope results = new Scope(List.of(result), List.of(), List.of());
            Term item = result.type() == type
                    ? result
                    : Term.of(type, "CASE WHEN {} THEN {} END", scalars.condition(results, 0), scalars.literal(type));
            return Term.of(type, "(SELECT {} FROM {}{})", item, from.sql(), where(scope, outer));
        });
    }

    private Sql subquery(Scope outer, List<Type> types) {
        return nested(() -> select(outer, types).sql());
    }

    private Sql totalOrder(int columns, boolean limited) {
        Sql keys = Sql.list(
                IntStream.rangeClosed(1, columns).mapToObj(scalars::sortKey).toList());
        return Sql.of(
                " ORDER BY {}{}",
                keys,
                limited ? dice.oneOf(" LIMIT 1", " LIMIT 3", " LIMIT 7", " LIMIT 4 OFFSET 2", " OFFSET 1") : "");
    }

    private boolean mayNest() {
        return tablesLeft > 0 && depth < MAX_DEPTH;
    }

    private <T> T nested(Supplier<T> part) {
        depth++;
        T made = part.get();
        depth--;
        return made;
    }

    private static Term and(Term left, Term right) {
        return Scalars.test("{} AND {}", left, right);
    }
}
