package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Coercions;
import dev.mart.server.sql.StatementLimits;
import dev.mart.server.sql.syntax.Term;
import dev.mart.server.sql.syntax.TypeName;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Binds the tests whose operands may be rows, lists or subqueries.
final class Predicates {
    private final Scope scope;
    private final Typing typing;
    private final Operators operators;

    Predicates(Scope scope) {
        this.scope = scope;
        typing = scope.typing();
        operators = new Operators(scope.binding());
    }

    Expression infix(String symbol, Term left, Term right, int position) {
        if (left instanceof Term.Row && right instanceof Term.Subquery subquery) {
            List<Operand> row = fields(left, 2);
            return new SubqueryBinder(scope, subquery.query(), position).compareRow(symbol, row);
        }
        if (left instanceof Term.Row && right instanceof Term.Row) {
            return compareRows(operators, symbol, fields(left, 2), fields(right, 2), position);
        }
        return operators.infix(symbol, scope.bind(left), scope.bind(right), position);
    }

    /// Rows are ordered by their first fields that differ.
    static Expression compareRows(
            Operators operators, String symbol, List<Operand> left, List<Operand> right, int position) {
        checkSameWidth(left, right, position);
        if (left.size() == 1) {
            return operators.infix(symbol, left.getFirst(), right.getFirst(), position);
        }
        ComparisonOperator operator = Operators.comparison(symbol)
                .orElseThrow(() -> SqlError.of(
                                SqlState.FEATURE_NOT_SUPPORTED,
                                "could not determine interpretation of row comparison operator %s",
                                symbol)
                        .at(position));
        List<Expression> tests = IntStream.range(0, left.size())
                .<Expression>mapToObj(i -> operators.compare(operator, left.get(i), right.get(i), position))
                .toList();
        if (operator == ComparisonOperator.EQUAL || operator == ComparisonOperator.NOT_EQUAL) {
            return operator == ComparisonOperator.EQUAL ? new Expression.And(tests) : new Expression.Or(tests);
        }
        StatementLimits.checkDepth(2 * left.size());
        Expression rest = tests.getLast();
        for (int i = left.size() - 2; i >= 0; i--) {
            Expression before = operators.infix(symbol.substring(0, 1), left.get(i), right.get(i), position);
            Expression tied = operators.infix("=", left.get(i), right.get(i), position);
            rest = new Expression.Or(List.of(before, new Expression.And(List.of(tied, rest))));
        }
        return rest;
    }

    Expression isNull(Term.IsNull test) {
        return Expressions.allOf(fields(test.operand(), 1).stream()
                .map(field -> negate(new Expression.IsNull(typing.any(field)), test.negated()))
                .toList());
    }

    Expression isTruth(Term.IsTruth test) {
        Boolean truth = test.truth();
        String construct =
                (test.negated() ? "IS NOT " : "IS ") + (truth == null ? "UNKNOWN" : truth ? "TRUE" : "FALSE");
        Expression operand = scope.condition(test.operand(), construct);
        Expression matches = truth == null
                ? new Expression.IsNull(operand)
                : new Expression.Comparison(ComparisonOperator.NOT_DISTINCT, operand, Constants.truth(truth));
        return negate(matches, test.negated());
    }

    Expression isDistinct(Term.IsDistinct test) {
        List<Operand> left = fields(test.left(), 1);
        List<Operand> right = fields(test.right(), 1);
        checkSameWidth(left, right, test.position());
        List<Expression> same = IntStream.range(0, left.size())
                .<Expression>mapToObj(i ->
                        operators.compare(ComparisonOperator.NOT_DISTINCT, left.get(i), right.get(i), test.position()))
                .toList();
        return negate(Expressions.allOf(same), !test.negated());
    }

    Expression between(Term.Between between) {
        Expression forward = between(between, between.low(), between.high());
        if (!between.symmetric()) {
            return forward;
        }
        List<Expression> both = List.of(forward, between(between, between.high(), between.low()));
        return between.negated() ? new Expression.And(both) : new Expression.Or(both);
    }

    private Expression between(Term.Between between, Term low, Term high) {
        List<Expression> bounds = List.of(
                infix(between.negated() ? "<" : ">=", between.operand(), low, between.position()),
                infix(between.negated() ? ">" : "<=", between.operand(), high, between.position()));
        return between.negated() ? new Expression.Or(bounds) : new Expression.And(bounds);
    }

    Expression in(Term.In in) {
        if (in.operand() instanceof Term.Row) {
            List<Expression> tests = in.candidates().stream()
                    .map(candidate -> infix(in.negated() ? "<>" : "=", in.operand(), candidate, in.position()))
                    .toList();
            return combine(tests, in.negated());
        }
        Binding.Repeatable<Operand> operand = scope.binding().repeatable(() -> scope.bind(in.operand()));
        List<Operand> candidates = scope.bind(in.candidates());
        List<@Nullable SqlType> types = Operand.types(candidates);
        types.addFirst(operand.value().type());
        boolean constant = candidates.stream()
                .noneMatch(candidate -> Expressions.anyMatch(
                        candidate.expression(),
                        part -> part instanceof ColumnRef
                                || part instanceof Expression.OuterRef
                                || part instanceof Expression.Subquery));
        Optional<SqlType> common = Coercions.commonType(types);
        if (candidates.size() == 1 || !constant || common.isEmpty()) {
            return testEach(in.negated() ? "<>" : "=", operand, candidates, in.negated(), in.position());
        }
        SqlType type = SqlType.of(common.get().kind());
        List<Expression> values = candidates.stream()
                .map(candidate -> type.kind() == TypeKind.REAL
                        ? typing.convert(candidate, type)
                        : operators.comparable(candidate, type))
                .toList();
        return negate(new Expression.In(operators.comparable(operand.value(), type), values), in.negated());
    }

    Expression quantified(Term.Quantified test) {
        if (test.right() instanceof Term.Subquery subquery) {
            List<Operand> left = fields(test.left(), 2);
            return new SubqueryBinder(scope, subquery.query(), test.position())
                    .quantified(test.operator(), left, test.all());
        }
        Binding.Repeatable<Operand> left = scope.binding().repeatable(() -> scope.bind(test.left()));
        Optional<List<Term>> written = elements(test.right());
        if (written.isEmpty()) {
            return new ArrayBinder(scope)
                    .quantified(
                            test.operator(), left.value(), scope.bindList(test.right()), test.all(), test.position());
        }
        List<Operand> elements = typing.unify(scope.bind(written.get()), "ARRAY").stream()
                .map(element -> Operand.of(element, test.right().position()))
                .toList();
        return testEach(test.operator(), left, elements, test.all(), test.position());
    }

    /// Empty unless the array is written out.
    private static Optional<List<Term>> elements(Term array) {
        return switch (array) {
            case Term.Array constructor -> Optional.of(constructor.elements());
            case Term.Cast(Term operand, TypeName type, int position)
            when type.array() ->
                elements(operand)
                        .map(terms -> terms.stream()
                                .<Term>map(element -> new Term.Cast(element, type.element(), position))
                                .toList());
            default -> Optional.empty();
        };
    }

    private Expression testEach(
            String symbol, Binding.Repeatable<Operand> left, List<Operand> candidates, boolean all, int position) {
        scope.binding().countCopies(left.terms() * candidates.size());
        Operand tested = candidates.size() > 1 ? scope.once(left.value(), "IN, ANY or ALL") : left.value();
        return combine(
                candidates.stream()
                        .map(candidate -> typing.condition(
                                Operand.of(operators.infix(symbol, tested, candidate, position), position),
                                "ANY or ALL"))
                        .toList(),
                all);
    }

    private static Expression combine(List<Expression> tests, boolean all) {
        return switch (tests.size()) {
            case 0 -> Constants.truth(all);
            case 1 -> tests.getFirst();
            default -> all ? new Expression.And(tests) : new Expression.Or(tests);
        };
    }

    /// The fields of a row, each of which the plan may hold `copies` of, or else the term alone.
    private List<Operand> fields(Term term, int copies) {
        return term instanceof Term.Row row
                ? row.fields().stream()
                        .map(field -> scope.bindRepeated(field, copies))
                        .toList()
                : List.of(scope.bind(term));
    }

    private static void checkSameWidth(List<Operand> left, List<Operand> right, int position) {
        if (left.size() != right.size()) {
            throw SqlError.of(SqlState.SYNTAX_ERROR, "unequal number of entries in row expressions")
                    .at(position);
        }
        if (left.isEmpty()) {
            throw SqlError.of(SqlState.FEATURE_NOT_SUPPORTED, "cannot compare rows of zero length")
                    .at(position);
        }
    }

    static Expression negate(Expression condition, boolean negated) {
        return negated ? new Expression.Not(condition) : condition;
    }
}
