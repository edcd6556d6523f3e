package dev.mart.server.planner.calcite;

import static com.google.common.base.Preconditions.checkState;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.And;
import dev.mart.common.plan.Expression.Case;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.plan.Expression.Coalesce;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expression.Constant;
import dev.mart.common.plan.Expression.In;
import dev.mart.common.plan.Expression.IsNull;
import dev.mart.common.plan.Expression.Not;
import dev.mart.common.plan.Expression.Or;
import dev.mart.common.plan.Expressions;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rel.type.RelDataTypeSystem;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeFactoryImpl;
import org.apache.calcite.sql.type.SqlTypeName;

/// Converts one plan's expressions to Calcite's and back. Calcite learns which columns an expression reads, the AND
/// and OR structure of conditions, and which operators give NULL for a NULL operand: all that its rules here need.
final class RexConverter {
    static final RelDataTypeFactory TYPES = new SqlTypeFactoryImpl(RelDataTypeSystem.DEFAULT);

    /// Everything is nullable, so that Calcite adds no cast when a join stops being outer.
    private static final RelDataType CONDITION = nullable(SqlTypeName.BOOLEAN);

    private static final RelDataType OTHER = nullable(SqlTypeName.ANY);

    private final RexBuilder builder;
    private final Map<Expression, Operator> operators = new HashMap<>();

    /// One step of an expression. In `template`, the operands that Calcite holds are column references.
    private static final class Operator extends SqlSpecialOperator {
        private final Expression template;

        Operator(int serial, Expression template) {
            super("MART_" + serial, SqlKind.OTHER_FUNCTION);
            this.template = template;
        }

        @Override
        public SqlSyntax getSyntax() {
            return SqlSyntax.FUNCTION;
        }

        @Override
        public Supplier<Strong.Policy> getStrongPolicyInference() {
            return () -> isStrict(template) ? Strong.Policy.ANY : Strong.Policy.AS_IS;
        }
    }

    RexConverter(RexBuilder builder) {
        this.builder = builder;
    }

    static RelDataType rowType(List<SqlType> types) {
        RelDataTypeFactory.Builder row = TYPES.builder();
        types.forEach(type -> row.add("c" + row.getFieldCount(), typeOf(type)));
        return row.build();
    }

    /// Converts a condition of a filter or join, where NULL is as good as false.
    RexNode toCondition(Expression condition) {
        List<Expression> conjuncts = Expressions.conjuncts(condition);
        if (conjuncts.size() != 1 || condition instanceof And) {
            return RexUtil.composeConjunction(
                    builder, conjuncts.stream().map(this::toCondition).toList());
        }
        if (condition instanceof Or or) {
            return RexUtil.composeDisjunction(
                    builder, or.operands().stream().map(this::toCondition).toList());
        }
        if (condition instanceof Not(IsNull(var operand))) {
            return builder.makeCall(CONDITION, SqlStdOperatorTable.IS_NOT_NULL, List.of(toValue(operand)));
        }
        return toValue(condition);
    }

    RexNode toValue(Expression expression) {
        if (expression instanceof ColumnRef(int index, SqlType type)) {
            return new RexInputRef(index, typeOf(type));
        }
        List<RexNode> operands = new ArrayList<>();
        Expression template = Expressions.mapOperands(expression, operand -> {
            if (!Conditions.readsColumns(operand)) {
                return operand;
            }
            operands.add(toValue(operand));
            return new ColumnRef(operands.size() - 1, operand.type());
        });
        Operator operator = operators.computeIfAbsent(template, _ -> new Operator(operators.size(), template));
        return builder.makeCall(typeOf(expression.type()), operator, operands);
    }

    /// Converts back an expression over `columns`.
    Expression fromRex(RexNode rex, List<Expression> columns) {
        if (rex instanceof RexInputRef column) {
            return columns.get(column.getIndex());
        }
        if (!(rex instanceof RexCall call)) {
            checkState(rex.isAlwaysTrue() || rex.isAlwaysFalse(), "Calcite made up %s", rex);
            return rex.isAlwaysTrue() ? Expression.TRUE : Conditions.FALSE;
        }
        List<Expression> operands = call.getOperands().stream()
                .map(operand -> fromRex(operand, columns))
                .toList();
        if (call.getOperator() instanceof Operator operator) {
            return Conditions.inline(operator.template, operands);
        }
        if (call.isA(SqlKind.IS_NOT_NULL)) {
            return Conditions.isNotNull(operands.getFirst());
        }
        checkState(call.isA(SqlKind.AND) || call.isA(SqlKind.OR), "Calcite made up %s", rex);
        return call.isA(SqlKind.AND) ? new And(operands) : new Or(operands);
    }

    /// Whether the step gives NULL if any operand that reads a column is NULL.
    private static boolean isStrict(Expression step) {
        return switch (step) {
            case Cast _, Not _ -> true;
            case Comparison comparison -> comparison.operator() != ComparisonOperator.NOT_DISTINCT;
            case In in -> !in.candidates().isEmpty() && in.candidates().stream().noneMatch(Conditions::readsColumns);
            case Expression.Call call -> Functions.isStrict(call);
            case And _, Or _, IsNull _, Case _, Coalesce _ -> false;
            case ColumnRef _, Constant _, Expression.Parameter _, Expression.Subquery _, Expression.OuterRef _ -> false;
        };
    }

    private static RelDataType typeOf(SqlType type) {
        return type.kind() == TypeKind.BOOLEAN ? CONDITION : OTHER;
    }

    private static RelDataType nullable(SqlTypeName name) {
        return TYPES.createTypeWithNullability(TYPES.createSqlType(name), true);
    }
}
