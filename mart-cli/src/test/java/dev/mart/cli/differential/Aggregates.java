package dev.mart.cli.differential;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/// Makes calls of aggregates and window functions whose results do not depend on the order in which rows are read.
record Aggregates(Dice dice, Scalars scalars) {
    /// Keeps a float's last digits out of the answer, and away from the points where rounding them could go either
    /// way.
    private static final String ROUNDED = "round(({} + 0.00001234)::numeric, 3)";

    Term grouped(Scope scope) {
        Term argument = scalars.varying(scope);
        Sql filter = filter(scope);
        if (dice.percent(85)) {
            return call(argument, dice.percent(20) ? "DISTINCT " : "", filter, scope);
        }
        if (argument.type() == Type.TEXT) {
            return Term.of(
                    Type.TEXT,
                    "string_agg({}{}, ',' ORDER BY {}){}",
                    dice.oneOf("", "DISTINCT "),
                    argument,
                    scalars.sortKey(argument),
                    filter);
        }
        Sql within = Sql.of("WITHIN GROUP (ORDER BY {}){}", scalars.sortKey(argument), filter);
        String fraction = dice.oneOf("0", "0.25", "0.5", "1");
        return argument.type() == Type.FLOAT || argument.type() == Type.INTEGER
                ? Term.of(Type.FLOAT, "percentile_cont({}) {}", fraction, within)
                : Term.of(argument.type(), dice.oneOf("mode() {}", "percentile_disc(" + fraction + ") {}"), within);
    }

    /// A call that treats peers alike, so that any number of them may be in one select list.
    Term overPeers(Scope scope) {
        Term key = scalars.varying(scope);
        Sql partition = partition(scope);
        if (dice.percent(30)) {
            Sql window = Sql.of("OVER ({}ORDER BY {})", partition, scalars.sortKey(key));
            return dice.percent(70)
                    ? Term.of(Type.INTEGER, "{}() {}", dice.oneOf("rank", "dense_rank"), window)
                    : Term.of(
                            Type.NUMERIC, ROUNDED, Sql.of("{}() {}", dice.oneOf("percent_rank", "cume_dist"), window));
        }
        Sql frame = switch (dice.between(0, 2)) {
            case 0 -> Sql.NOTHING;
            case 1 -> frame("GROUPS", () -> dice.oneOf("0", "1", "2"));
            default ->
                switch (key.type()) {
                    case INTEGER -> frame("RANGE", () -> dice.oneOf("0", "1", "3"));
                    case NUMERIC, FLOAT -> frame("RANGE", () -> dice.oneOf("0", "1", "1.5"));
                    case DATE ->
                        frame("RANGE", () -> dice.oneOf("'1 day'", "interval '36 hours'", "interval '1 month'"));
                    case TEXT, BOOLEAN -> Sql.of(" RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
                };
        };
        Sql order = dice.percent(25)
                ? Sql.NOTHING
                : Sql.of("ORDER BY {}{}", scalars.sortKey(key), frame).optional();
        return call(scalars.varying(scope), "", Sql.of("{} OVER ({}{})", filter(scope), partition, order), scope);
    }

    /// A call that tells peers apart. Its order goes on through `others`, the rest of the select list, so rows that
    /// still tie can change places unseen.
    Term overRows(Scope scope, List<Term> others) {
        Term argument = scalars.varying(scope);
        Type type = argument.type();
        List<Term> keys = Scope.concat(List.of(scalars.varying(scope), argument), others);
        Sql order = Sql.of(
                "{}ORDER BY {}",
                partition(scope),
                Sql.list(keys.stream().map(scalars::sortKey).toList()));
        Sql frame = frame("ROWS", () -> dice.oneOf("0", "1", "2", "5"));
        Sql over = Sql.of(" OVER ({}{})", order, frame);
        return switch (dice.between(0, 6)) {
            case 0, 1 ->
                Term.of(Type.INTEGER, "{} OVER ({})", dice.oneOf("row_number()", "row_number()", "ntile(3)"), order);
            case 2 ->
                Term.of(
                        type,
                        "{}({}{}) OVER ({})",
                        dice.oneOf("lag", "lead"),
                        argument,
                        dice.oneOf("", ", 2", ", -1, " + type.literal(dice)),
                        order);
            // PostgreSQL 15 gets these wrong under EXCLUDE TIES if the frame lacks the current row.
            case 3 ->
                Term.of(
                        type,
                        frame.toString().endsWith("TIES")
                                ? "lag({}){}"
                                : dice.oneOf("first_value({}){}", "last_value({}){}", "nth_value({}, 2){}"),
                        argument,
                        over);
            default ->
                type == Type.TEXT && dice.percent(50)
                        ? Term.of(type, "string_agg({}, ','){}", argument, over)
                        : call(argument, "", over, new Scope(keys, List.of(), List.of()));
        };
    }

    private Term call(Term argument, String distinct, Sql suffix, Scope scope) {
        Type type = argument.type();
        Function<String, Sql> call = name -> Sql.of("{}({}{}){}", name, distinct, argument, suffix);
        int choice = dice.between(0, type.isNumber() ? 11 : 4);
        return switch (choice) {
            case 0, 1 -> Term.of(Type.INTEGER, "count(*){}", suffix);
            case 2 -> Term.of(Type.INTEGER, "{}", call.apply("count"));
            case 3, 4 ->
                Term.of(
                        type,
                        "{}",
                        call.apply(
                                type == Type.BOOLEAN ? dice.oneOf("bool_and", "bool_or") : dice.oneOf("min", "max")));
            case 5, 6, 7, 8 -> Term.of(type, type == Type.INTEGER ? "({})::bigint" : "{}", call.apply("sum"));
            case 9, 10 ->
                Term.of(Type.NUMERIC, ROUNDED, call.apply(dice.oneOf("avg", "avg", "avg", "var_pop", "stddev")));
            default ->
                Term.of(
                        Type.NUMERIC,
                        ROUNDED,
                        Sql.of(
                                "{}({}, {}){}",
                                dice.oneOf("covar_pop", "covar_samp"),
                                argument,
                                scalars.column(scope.within(Scope.EMPTY), type),
                                suffix));
        };
    }

    private Sql filter(Scope scope) {
        return dice.percent(12)
                ? Sql.of(" FILTER (WHERE {})", scalars.condition(scope.within(Scope.EMPTY), 0))
                        .optional()
                : Sql.NOTHING;
    }

    private Sql partition(Scope scope) {
        if (dice.percent(30)) {
            return Sql.NOTHING;
        }
        List<Term> keys = !scope.keys().isEmpty() && dice.percent(35)
                ? List.of(dice.from(scope.keys()))
                : dice.several(1, 2, () -> scalars.varying(scope));
        return Sql.of("PARTITION BY {} ", Sql.list(keys)).optional();
    }

    private Sql frame(String unit, Supplier<String> offset) {
        List<String> bounds =
                List.of("UNBOUNDED PRECEDING", "? PRECEDING", "CURRENT ROW", "? FOLLOWING", "UNBOUNDED FOLLOWING");
        int start = dice.between(0, 3);
        int end = dice.between(Math.max(start, 1), 4);
        String exclusion = dice.percent(75) ? "" : " EXCLUDE " + dice.oneOf("CURRENT ROW", "GROUP", "TIES");
        return Sql.of(
                        " {} BETWEEN {} AND {}{}",
                        unit,
                        bounds.get(start).replace("?", offset.get()),
                        bounds.get(end).replace("?", offset.get()),
                        exclusion)
                .optional();
    }
}
