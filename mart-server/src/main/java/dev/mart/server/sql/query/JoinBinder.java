package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.SqlType;
import dev.mart.server.sql.query.Namespace.Field;
import dev.mart.server.sql.syntax.From;
import dev.mart.server.sql.syntax.Name;
import dev.mart.server.sql.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Joins two items of FROM by ON, USING or NATURAL.
final class JoinBinder {
    private final Environment environment;
    private final Join.Kind kind;
    private final FromBinder.Source left;
    private final FromBinder.Source right;
    private final List<Expression> lateralArguments;
    private final Namespace rightNames;
    private final Namespace both;

    /// `lateralArguments` are what the right side reads from the left.
    JoinBinder(
            Environment environment,
            Join.Kind kind,
            FromBinder.Source left,
            FromBinder.Source right,
            List<Expression> lateralArguments) {
        this.environment = environment;
        this.kind = kind;
        this.left = left;
        this.right = right;
        this.lateralArguments = lateralArguments;
        rightNames = right.names().shifted(left.width());
        both = left.names().with(rightNames);
    }

    FromBinder.Source bind(From.Match match) {
        return switch (match) {
            case From.Cross _ -> on(Expression.TRUE);
            case From.On(Term condition) ->
                on(environment.scope(both, Clause.JOIN).condition(condition, "JOIN/ON"));
            case From.Using(List<Name> columns, Name alias) -> using(Name.texts(columns), alias);
            case From.Natural _ -> {
                Set<String> others =
                        rightNames.fields().stream().map(Field::name).collect(Collectors.toSet());
                yield using(
                        left.names().fields().stream()
                                .map(Field::name)
                                .filter(others::contains)
                                .distinct()
                                .toList(),
                        null);
            }
        };
    }

    private FromBinder.Source on(Expression condition) {
        PlanNode plan = lateralArguments.isEmpty()
                ? Steps.join(kind, left.plan(), right.plan(), condition)
                : new Lateral(kind, left.plan(), right.plan(), lateralArguments, condition);
        return new FromBinder.Source(plan, left.width() + right.width(), both);
    }

    /// Each pair of columns becomes one. That is one of the pair where it can be, so that no projection comes
    /// between this join and the next.
    private FromBinder.Source using(List<String> columns, @Nullable Name alias) {
        Operators operators = new Operators(environment.binding());
        List<Expression> conditions = new ArrayList<>();
        List<Expression> computed = new ArrayList<>();
        List<Field> merged = new ArrayList<>();
        for (String name : columns) {
            if (merged.stream().anyMatch(field -> field.name().equals(name))) {
                throw SqlError.of(
                        SqlState.DUPLICATE_COLUMN, "column name \"%s\" appears more than once in USING clause", name);
            }
            List<Operand> pair = List.of(column(left.names(), name, "left"), column(rightNames, name, "right"));
            Expression value = merge(pair);
            conditions.add(operators.infix("=", pair.getFirst(), pair.getLast(), 0));
            if (value instanceof ColumnRef column) {
                merged.add(new Field(name, column.index(), column.type()));
            } else {
                merged.add(new Field(name, left.width() + right.width() + computed.size(), value.type()));
                computed.add(value);
            }
        }
        PlanNode plan = Steps.extend(on(Expressions.allOf(conditions)).plan(), computed);
        Namespace ranges = alias == null ? both : both.with(Namespace.of(new Namespace.Range(alias.text(), merged)));
        List<Field> fields = Stream.concat(
                        merged.stream(), both.fields().stream().filter(field -> !columns.contains(field.name())))
                .toList();
        return new FromBinder.Source(
                plan, left.width() + right.width() + computed.size(), new Namespace(ranges.ranges(), fields));
    }

    private Expression merge(List<Operand> pair) {
        List<Expression> unified = environment.typing().unify(pair, "JOIN/USING");
        SqlType type = unified.getFirst().type();
        if (kind == Join.Kind.FULL) {
            return new Expression.Coalesce(unified, type);
        }
        List<Operand> candidates =
                kind == Join.Kind.INNER ? pair : List.of(kind == Join.Kind.LEFT ? pair.getFirst() : pair.getLast());
        return candidates.stream()
                .map(Operand::expression)
                .filter(column -> column.type().kind() == type.kind())
                .findFirst()
                .orElse(kind == Join.Kind.RIGHT ? unified.getLast() : unified.getFirst());
    }

    private Operand column(Namespace names, String name, String side) {
        List<Field> found = names.fields().stream()
                .filter(field -> field.name().equals(name))
                .toList();
        if (found.isEmpty()) {
            throw SqlError.of(
                    SqlState.UNDEFINED_COLUMN,
                    "column \"%s\" specified in USING clause does not exist in %s table",
                    name,
                    side);
        }
        if (found.size() > 1) {
            throw SqlError.of(
                    SqlState.AMBIGUOUS_COLUMN,
                    "common column name \"%s\" appears more than once in %s table",
                    name,
                    side);
        }
        environment.binding().use(found.getFirst());
        return Operand.of(found.getFirst().reference(), 0);
    }
}
