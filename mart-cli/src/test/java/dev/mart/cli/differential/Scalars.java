package dev.mart.cli.differential;

import java.util.List;

/// Makes expressions over a scope's columns. None can fail, or differ with the order in which rows are read.
record Scalars(Dice dice) {
    /// A column, and now and then an outer one. The scope has at least one of its own.
    Term column(Scope scope) {
        return dice.from(scope.outer().isEmpty() || dice.percent(85) ? scope.own() : scope.outer());
    }

    /// A column of the type, or a literal if there is none.
    Term column(Scope scope, Type type) {
        List<Term> columns = scope.outer().isEmpty() || dice.percent(85) ? scope.own() : scope.outer();
        List<Term> fitting =
                columns.stream().filter(column -> column.type() == type).toList();
        return fitting.isEmpty() ? literal(type) : dice.from(fitting);
    }

    /// A column, or an expression of one.
    Term varying(Scope scope) {
        Term column = dice.from(scope.own());
        return dice.percent(75) ? column : around(column, scope, 0);
    }

    Term value(Scope scope, Type type, int depth) {
        if (depth == 0 || dice.percent(55)) {
            return dice.percent(88) ? column(scope, type) : literal(type);
        }
        return type == Type.BOOLEAN
                ? condition(scope, depth - 1)
                : around(value(scope, type, depth - 1), scope, depth - 1);
    }

    Term condition(Scope scope, int depth) {
        if (depth > 0 && dice.percent(35)) {
            return dice.percent(20)
                    ? test("(NOT {})", condition(scope, depth - 1))
                    : test(
                            "({} {} {})",
                            condition(scope, depth - 1),
                            dice.oneOf("AND", "OR", "OR"),
                            condition(scope, depth - 1));
        }
        Term left = depth > 0 ? varying(scope) : column(scope);
        Type type = left.type();
        return switch (dice.between(0, 9)) {
            case 0, 1 -> test("({} IS {})", left, dice.oneOf("NULL", "NOT NULL", "NOT NULL"));
            case 2 ->
                test(
                        "({} {} ({}))",
                        left,
                        dice.oneOf("IN", "NOT IN"),
                        Sql.list(dice.several(1, 4, () -> literal(type))));
            case 3 ->
                test(
                        "({} {} {} AND {})",
                        left,
                        dice.oneOf("BETWEEN", "NOT BETWEEN"),
                        literal(type),
                        value(scope, type, 0));
            case 4 ->
                type == Type.TEXT
                        ? test(
                                "({} {} '{}')",
                                left,
                                dice.oneOf("LIKE", "NOT LIKE", "ILIKE"),
                                dice.oneOf("a%", "_", "%b", "%o%"))
                        : comparison(left, literal(type));
            case 5, 6 -> comparison(left, literal(type));
            default -> comparison(left, value(scope, comparableWith(type), 0));
        };
    }

    Term comparison(Term left, Term right) {
        return test(
                "({} {} {})",
                left,
                dice.oneOf("=", "<>", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM"),
                right);
    }

    /// A column of each scope that can be compared, most often their keys.
    List<Term> joinable(Scope left, Scope right) {
        if (!left.keys().isEmpty() && !right.keys().isEmpty() && dice.percent(55)) {
            return List.of(dice.from(left.keys()), dice.from(right.keys()));
        }
        List<Term> shared = right.own().stream()
                .filter(column -> left.own().stream().anyMatch(other -> other.type() == column.type()))
                .toList();
        Term second = dice.from(shared.isEmpty() ? right.own() : shared);
        Term first = column(left.within(Scope.EMPTY), comparableWith(second.type()));
        return List.of(first, dice.percent(85) ? second : around(second, right, 0));
    }

    Term equality(Scope left, Scope right) {
        List<Term> pair = joinable(left, right);
        return test("{} = {}", pair.getFirst(), pair.getLast());
    }

    Sql sortKey(Object key) {
        return Sql.of(
                "{}{}{}", key, dice.oneOf("", "", " DESC"), dice.oneOf("", "", "", " NULLS FIRST", " NULLS LAST"));
    }

    Term literal(Type type) {
        return new Term(Sql.of(dice.percent(4) ? type.cast("NULL") : type.literal(dice)), type);
    }

    static Term test(String template, Object... arguments) {
        return Term.of(Type.BOOLEAN, template, arguments);
    }

    private Type comparableWith(Type type) {
        return type.isNumber() && dice.percent(15) ? dice.from(List.of(Type.INTEGER, Type.NUMERIC, Type.FLOAT)) : type;
    }

    /// An expression of `operand`, and of its type.
    Term around(Term operand, Scope scope, int depth) {
        Type type = operand.type();
        Term other = value(scope, type, depth);
        if (dice.percent(45)) {
            return dice.percent(35)
                    ? Term.of(
                            type,
                            "CASE WHEN {} THEN {}{} END",
                            condition(scope, 0),
                            operand,
                            dice.percent(70) ? Sql.of(" ELSE {}", other) : "")
                    : Term.of(
                            type,
                            "{}({}, {})",
                            dice.oneOf("coalesce", "coalesce", "nullif", "greatest", "least"),
                            operand,
                            other);
        }
        return switch (type) {
            case INTEGER ->
                dice.percent(30)
                        ? Term.of(type, "({} {} nullif({}, 0))", operand, dice.oneOf("/", "%"), other)
                        : Term.of(type, "({} {} {})", operand, dice.oneOf("+", "-"), other);
            case NUMERIC, FLOAT ->
                Term.of(
                        type,
                        "({} {} {})",
                        operand,
                        dice.oneOf("+", "-", "*"),
                        dice.percent(50) ? other : literal(Type.INTEGER));
            case TEXT ->
                dice.percent(50)
                        ? Term.of(type, "({} || {})", operand, other)
                        : Term.of(type, dice.oneOf("left({}, 1)", "substr({}, 2)"), operand);
            case DATE -> Term.of(type, "({} + {})", operand, dice.between(-1, 2));
            case BOOLEAN -> test("({} IS {})", operand, dice.oneOf("TRUE", "NOT TRUE", "FALSE", "NOT FALSE"));
        };
    }
}
