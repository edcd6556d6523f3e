package dev.mart.server.planner.calcite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableBiMap;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Union;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.function.Functions;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rex.RexNode;

/// Converts one logical plan to Calcite's operators and back. A node with a volatile expression stays foreign to
/// Calcite, which therefore neither copies nor moves that expression.
final class RelConverter {
    private static final ImmutableBiMap<Join.Kind, JoinRelType> JOIN_TYPES = ImmutableBiMap.of(
            Join.Kind.INNER, JoinRelType.INNER,
            Join.Kind.LEFT, JoinRelType.LEFT,
            Join.Kind.RIGHT, JoinRelType.RIGHT,
            Join.Kind.FULL, JoinRelType.FULL,
            Join.Kind.SEMI, JoinRelType.SEMI,
            Join.Kind.ANTI, JoinRelType.ANTI);

    private final RelOptCluster cluster;
    private final RexConverter expressions;
    private int foreignNodes;

    RelConverter(RelOptCluster cluster) {
        this.cluster = cluster;
        expressions = new RexConverter(cluster.getRexBuilder());
    }

    RelNode toRel(PlanNode node) {
        if (node instanceof Filter(var input, var condition) && !Functions.isDeterministic(condition)) {
            return toVolatileFilter(input, Conditions.normalize(condition));
        }
        List<RelNode> inputs = node.inputs().stream().map(this::toRel).toList();
        if (node instanceof Filter filter) {
            return LogicalFilter.create(inputs.getFirst(), toCondition(filter.condition()));
        }
        if (node instanceof Project project
                && Nodes.isDeterministic(node)
                && !project.expressions().isEmpty()) {
            List<RexNode> outputs =
                    project.expressions().stream().map(expressions::toValue).toList();
            return new LogicalProject(
                    cluster,
                    cluster.traitSetOf(Convention.NONE),
                    List.of(),
                    inputs.getFirst(),
                    outputs,
                    RexConverter.rowType(node.types()),
                    Set.of());
        }
        // Calcite fails on the condition of a semi-join that has no columns.
        if (node instanceof Join join
                && JOIN_TYPES.containsKey(join.kind())
                && Nodes.isDeterministic(node)
                && (join.kind() == Join.Kind.INNER || Nodes.width(node) > 0)) {
            return LogicalJoin.create(
                    inputs.getFirst(),
                    inputs.getLast(),
                    List.of(),
                    toCondition(join.condition()),
                    Set.of(),
                    requireNonNull(JOIN_TYPES.get(join.kind())));
        }
        // A condition can only go into the inputs of a union if it means the same for their types.
        if (node instanceof Union
                && inputs.size() > 1
                && node.inputs().stream().allMatch(input -> kinds(input).equals(kinds(node)))) {
            return LogicalUnion.create(inputs, true);
        }
        return new ForeignRel(cluster, node, foreignNodes++, inputs);
    }

    PlanNode fromRel(RelNode rel) {
        List<PlanNode> inputs = rel.getInputs().stream().map(this::fromRel).toList();
        List<Expression> columns = Nodes.columnsOf(inputs);
        return switch (rel) {
            case LogicalFilter filter -> Nodes.filter(inputs.getFirst(), fromCondition(filter.getCondition(), columns));
            case LogicalProject project ->
                Nodes.project(
                        inputs.getFirst(),
                        project.getProjects().stream()
                                .map(output -> expressions.fromRex(output, columns))
                                .toList());
            case LogicalJoin join ->
                Nodes.join(
                        requireNonNull(JOIN_TYPES.inverse().get(join.getJoinType())),
                        inputs.getFirst(),
                        inputs.getLast(),
                        fromCondition(join.getCondition(), columns));
            case LogicalUnion _ -> Nodes.union(inputs);
            case ForeignRel foreign -> Nodes.withInputs(foreign.node(), inputs);
            default -> throw new IllegalStateException("Calcite made a " + rel.getRelTypeName());
        };
    }

    /// The conjuncts before the first volatile one, and the harmless ones after it, are free to move.
    private RelNode toVolatileFilter(PlanNode input, List<Expression> conjuncts) {
        List<Expression> free = new ArrayList<>();
        List<Expression> fixed = new ArrayList<>();
        for (Expression conjunct : conjuncts) {
            boolean moves = fixed.isEmpty() ? Functions.isDeterministic(conjunct) : Conditions.isHarmless(conjunct);
            (moves ? free : fixed).add(conjunct);
        }
        RelNode narrowed = toRel(Nodes.filter(input, free));
        return fixed.isEmpty()
                ? narrowed
                : new ForeignRel(
                        cluster, new Filter(input, Expressions.allOf(fixed)), foreignNodes++, List.of(narrowed));
    }

    private RexNode toCondition(Expression condition) {
        return expressions.toCondition(Expressions.allOf(Conditions.normalize(condition)));
    }

    private List<Expression> fromCondition(RexNode condition, List<Expression> columns) {
        return Conditions.harmlessFirst(Conditions.normalize(expressions.fromRex(condition, columns)));
    }

    private static List<TypeKind> kinds(PlanNode node) {
        return node.types().stream().map(SqlType::kind).toList();
    }
}
