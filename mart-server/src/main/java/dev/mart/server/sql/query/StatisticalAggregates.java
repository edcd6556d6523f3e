package dev.mart.server.sql.query;

import com.google.common.collect.ImmutableMap;
import dev.mart.common.plan.AggregateCall.Kind;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Variance, covariance, correlation and regression, by PostgreSQL's formulas over counts, sums and co-moments.
final class StatisticalAggregates {
    private static final Expression ZERO = Constants.integer(0);
    private static final Expression ONE = Constants.integer(1);

    static final ImmutableMap<String, AggregateFunctions.Definition> DEFINITIONS =
            ImmutableMap.<String, AggregateFunctions.Definition>builder()
                    .put("var_pop", call -> variance(call, false))
                    .put("var_samp", call -> variance(call, true))
                    .put("variance", call -> variance(call, true))
                    .put("stddev_pop", call -> deviation(call, false))
                    .put("stddev_samp", call -> deviation(call, true))
                    .put("stddev", call -> deviation(call, true))
                    .put("covar_pop", ofPairs(pairs -> pairs.covariance(false)))
                    .put("covar_samp", ofPairs(pairs -> pairs.covariance(true)))
                    .put("corr", ofPairs(Pairs::correlation))
                    .put("regr_count", ofPairs(Pairs::count))
                    .put("regr_avgx", ofPairs(pairs -> pairs.mean(pairs.x)))
                    .put("regr_avgy", ofPairs(pairs -> pairs.mean(pairs.y)))
                    .put("regr_sxx", ofPairs(Pairs::sxx))
                    .put("regr_syy", ofPairs(Pairs::syy))
                    .put("regr_sxy", ofPairs(Pairs::sxy))
                    .put("regr_slope", ofPairs(Pairs::slope))
                    .put("regr_intercept", ofPairs(Pairs::intercept))
                    .put("regr_r2", ofPairs(Pairs::determination))
                    .buildOrThrow();

    private StatisticalAggregates() {}

    private static @Nullable Expression variance(AggregateBinder call, boolean ofSample) {
        List<Expression> floats = call.argumentsAs(SqlType.DOUBLE);
        if (floats == null) {
            return null;
        }
        Operand argument = call.arguments().getFirst();
        if (argument.untyped() || argument.expression().type().layout() == Layout.DOUBLE) {
            return new Pairs(call, floats.getFirst(), floats.getFirst()).covariance(ofSample);
        }
        Expression value = argument.expression();
        boolean small = value.type().kind() == TypeKind.SMALLINT || value.type().kind() == TypeKind.INTEGER;
        Expression wide = call.cast(value, small ? SqlType.BIGINT : SqlType.NUMERIC);
        Expression count = call.cast(call.aggregate(Kind.COUNT, SqlType.BIGINT, value), SqlType.NUMERIC);
        Expression sum = call.aggregate(Kind.SUM, SqlType.NUMERIC, value);
        Expression squares = call.aggregate(
                Kind.SUM, SqlType.NUMERIC, toldApartBy(call, List.of(value), call.call("*", wide, wide)));
        Expression spread = call.call("-", call.call("*", count, squares), call.call("*", sum, sum));
        Expression divisor = call.call("*", count, ofSample ? call.call("-", count, ONE) : count);
        return unlessZero(
                call, divisor, ifZero(call, spread, call.cast(ZERO, SqlType.NUMERIC), call.call("/", spread, divisor)));
    }

    private static @Nullable Expression deviation(AggregateBinder call, boolean ofSample) {
        Expression variance = variance(call, ofSample);
        if (variance == null) {
            return null;
        }
        Expression root = call.call("sqrt", variance);
        return root.type().layout() == Layout.DOUBLE ? root : call.call("round", root, call.call("scale", variance));
    }

    /// These take y before x, and skip a row in which either is NULL.
    private static AggregateFunctions.Definition ofPairs(Function<Pairs, Expression> formula) {
        return call -> {
            List<Expression> yx = call.argumentsAs(SqlType.DOUBLE, SqlType.DOUBLE);
            return yx == null
                    ? null
                    : formula.apply(new Pairs(
                            call, unlessNull(yx.getFirst(), yx.getLast()), unlessNull(yx.getLast(), yx.getFirst())));
        };
    }

    /// Floats that are NULL in the same rows.
    private record Pairs(AggregateBinder call, Expression x, Expression y) {
        Expression count() {
            return aggregate(Kind.COUNT, SqlType.BIGINT, x);
        }

        Expression mean(Expression value) {
            return call.call("/", sum(value), count());
        }

        Expression sxx() {
            return aggregate(Kind.COMOMENT, SqlType.DOUBLE, x, x);
        }

        Expression syy() {
            return aggregate(Kind.COMOMENT, SqlType.DOUBLE, y, y);
        }

        Expression sxy() {
            return aggregate(Kind.COMOMENT, SqlType.DOUBLE, x, y);
        }

        Expression covariance(boolean ofSample) {
            Expression divisor = ofSample ? call.call("-", count(), ONE) : count();
            return unlessZero(call, divisor, call.call("/", sxy(), divisor));
        }

        Expression correlation() {
            Expression ratio = call.call("/", sxy(), call.call("sqrt", call.call("*", sxx(), syy())));
            return unlessZero(call, sxx(), unlessZero(call, syy(), ratio));
        }

        Expression slope() {
            return unlessZero(call, sxx(), call.call("/", sxy(), sxx()));
        }

        Expression intercept() {
            Expression explained = call.call("/", call.call("*", sum(x), sxy()), sxx());
            return unlessZero(call, sxx(), call.call("/", call.call("-", sum(y), explained), count()));
        }

        Expression determination() {
            Expression ratio = call.call("/", call.call("*", sxy(), sxy()), call.call("*", sxx(), syy()));
            return unlessZero(call, sxx(), ifZero(call, syy(), call.cast(ONE, SqlType.DOUBLE), ratio));
        }

        private Expression sum(Expression value) {
            return aggregate(Kind.SUM, SqlType.DOUBLE, value);
        }

        private Expression aggregate(Kind kind, SqlType type, Expression... inputs) {
            return call.aggregate(kind, type, toldApartBy(call, List.of(x, y), inputs));
        }
    }

    /// DISTINCT must compare the call's own `arguments`, so those that `inputs` lack are added after them.
    private static Expression[] toldApartBy(AggregateBinder call, List<Expression> arguments, Expression... inputs) {
        Stream<Expression> missing = arguments.stream()
                .distinct()
                .filter(argument -> call.isDistinct() && !List.of(inputs).contains(argument));
        return Stream.concat(Stream.of(inputs), missing).toArray(Expression[]::new);
    }

    private static Expression unlessNull(Expression tested, Expression result) {
        return choice(new Expression.IsNull(tested), Constants.nullOf(result.type()), result);
    }

    private static Expression unlessZero(AggregateBinder call, Expression tested, Expression result) {
        return ifZero(call, tested, Constants.nullOf(result.type()), result);
    }

    private static Expression ifZero(AggregateBinder call, Expression tested, Expression then, Expression otherwise) {
        return choice(call.call("=", tested, ZERO), then, otherwise);
    }

    private static Expression choice(Expression condition, Expression then, Expression otherwise) {
        return new Expression.Case(List.of(new Expression.When(condition, then)), otherwise, otherwise.type());
    }
}
