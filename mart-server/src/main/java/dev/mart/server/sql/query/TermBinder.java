package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.value.ArrayValue;
import dev.mart.engine.value.DateField;
import dev.mart.engine.value.IntervalParser;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/// Binds terms. Comparisons, calls and subqueries each have a class of their own.
final class TermBinder {
    private final Scope scope;
    private final Typing typing;

    TermBinder(Scope scope) {
        this.scope = scope;
        typing = scope.typing();
    }

    Operand bind(Term term) {
        Operand operand = bindList(term);
        TypeKind kind = operand.expression().type().kind();
        if (kind.isArray() && !ArrayValue.isComparable(kind)) {
            throw SqlError.unsupported("a value of type " + kind.sqlName())
                    .hint("Such an array can be subscripted, and given to ANY, ALL and unnest.")
                    .at(operand.position());
        }
        return operand;
    }

    /// Binds a term that may be an array of any kind, because only its elements will be used.
    Operand bindList(Term term) {
        scope.binding().descend();
        Operand operand = switch (term) {
            case Term.Text text -> new Operand(Constants.text(text.value()), true, text.position());
            case Term.Null _ -> new Operand(Constants.nullOf(SqlType.TEXT), true, term.position());
            case Term.Parameter parameter -> scope.binding().parameters().use(parameter.number(), parameter.position());
            case Term.Collate collate -> {
                Operand text = bind(collate.operand());
                TypeNames.checkCollation(collate.collation(), text.expression().type(), collate.position());
                yield text;
            }
            default -> Operand.of(typed(term), term.start());
        };
        scope.binding().ascend();
        return operand;
    }

    private Expression typed(Term term) {
        return switch (term) {
            case Term.Text _, Term.Null _, Term.Parameter _, Term.Collate _ ->
                throw new IllegalArgumentException(term + " may be untyped");
            case Term.Numeral numeral -> Constants.numeral(numeral.digits());
            case Term.Truth truth -> Constants.truth(truth.value());
            case Term.Column column -> scope.column(column.name());
            case Term.Prefix prefix ->
                new Operators(scope.binding()).prefix(prefix.operator(), bind(prefix.operand()), prefix.position());
            case Term.Infix infix ->
                new Predicates(scope).infix(infix.operator(), infix.left(), infix.right(), infix.position());
            case Term.And and -> new Expression.And(conditions(and.operands(), "AND"));
            case Term.Or or -> new Expression.Or(conditions(or.operands(), "OR"));
            case Term.Not not -> new Expression.Not(scope.condition(not.operand(), "NOT"));
            case Term.IsNull test -> new Predicates(scope).isNull(test);
            case Term.IsTruth test -> new Predicates(scope).isTruth(test);
            case Term.IsDistinct test -> new Predicates(scope).isDistinct(test);
            case Term.Between between -> new Predicates(scope).between(between);
            case Term.In in -> new Predicates(scope).in(in);
            case Term.Quantified quantified -> new Predicates(scope).quantified(quantified);
            case Term.Subquery subquery -> new SubqueryBinder(scope, subquery.query(), subquery.position()).scalar();
            case Term.Exists exists -> new SubqueryBinder(scope, exists.query(), exists.position()).exists();
            case Term.Case choice -> choose(choice);
            case Term.Cast cast -> cast(cast);
            case Term.Call call -> new CallBinder(scope, call).bind();
            case Term.Default _ ->
                throw SqlError.of(SqlState.SYNTAX_ERROR, "DEFAULT is not allowed in this context")
                        .at(term.position());
            case Term.Star _ ->
                throw SqlError.unsupported("a whole row as a value").at(term.position());
            case Term.Named _ ->
                throw SqlError.unsupported("a named argument for this function").at(term.position());
            case Term.Row _ -> throw SqlError.unsupported("a row as a value").at(term.position());
            case Term.Array array -> new ArrayBinder(scope).construct(array);
            case Term.ArrayQuery array ->
                new SubqueryBinder(scope, array.query(), array.position())
                        .array(!array.query().order().isEmpty());
            case Term.Subscript subscript -> new ArrayBinder(scope).subscript(subscript);
            case Term.Field field -> new ArrayBinder(scope).field(bind(field.row()), field.name());
        };
    }

    private List<Expression> conditions(List<Term> terms, String construct) {
        return terms.stream().map(term -> scope.condition(term, construct)).toList();
    }

    private Expression choose(Term.Case choice) {
        Term written = choice.operand();
        Operand subject = null;
        if (written != null) {
            Operand bound = scope.bindRepeated(written, choice.whens().size());
            subject = scope.once(Operand.of(typing.give(bound, SqlType.TEXT), bound.position()), "CASE");
        }
        List<Expression> conditions = new ArrayList<>();
        List<Operand> results = new ArrayList<>();
        for (Term.When when : choice.whens()) {
            conditions.add(
                    subject == null
                            ? scope.condition(when.condition(), "CASE/WHEN")
                            : new Operators(scope.binding())
                                    .infix("=", subject, bind(when.condition()), when.position()));
            results.add(bind(when.result()));
        }
        // PostgreSQL lets the ELSE branch speak first when the type is chosen.
        results.addFirst(bind(Objects.requireNonNullElse(choice.otherwise(), new Term.Null(choice.position()))));
        List<Expression> unified = typing.unify(results, "CASE");
        List<Expression.When> whens = IntStream.range(0, conditions.size())
                .mapToObj(i -> new Expression.When(conditions.get(i), unified.get(i + 1)))
                .toList();
        return scope.withoutSeries(
                new Expression.Case(
                        whens, unified.getFirst(), unified.getFirst().type()),
                "CASE");
    }

    private Expression cast(Term.Cast cast) {
        if (cast.operand() instanceof Term.Text literal && TypeNames.fills(literal.value(), cast.type())) {
            return Constants.text(literal.value());
        }
        SqlType type = TypeNames.resolve(cast.type());
        List<String> fields = cast.type().fields();
        if (cast.operand() instanceof Term.Array array && cast.type().array()) {
            return new ArrayBinder(scope).construct(array, type);
        }
        if (fields.isEmpty()) {
            return typing.explicit(bindList(cast.operand()), type, cast.position());
        }
        Operand operand = cast.operand() instanceof Term.Text text ? interval(text, fields) : bind(cast.operand());
        Expression interval = typing.explicit(operand, type, cast.position());
        return fields.getLast().equals("second")
                ? interval
                : new Operators(scope.binding()).call("date_trunc", Constants.text(fields.getLast()), interval);
    }

    /// The fields of `INTERVAL '3' MONTH` say what a number without a unit counts.
    private static Operand interval(Term.Text literal, List<String> fields) {
        String text = literal.value();
        if (fields.equals(List.of("minute", "second")) && text.matches("[^:]*:[^:.]*")) {
            text = text.replaceFirst("\\d+:", "0:$0");
        }
        try {
            Value value =
                    IntervalParser.parse(text, DateField.named(fields.getLast()).orElseThrow());
            return Operand.of(new Expression.Constant(value, SqlType.INTERVAL), literal.position());
        } catch (SqlError e) {
            throw e.at(literal.position());
        }
    }
}
