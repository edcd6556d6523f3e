package dev.mart.server.planner.order;

import dev.mart.common.plan.ComparisonOperator;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.ColumnRef;
import dev.mart.common.plan.Expression.Comparison;
import dev.mart.common.plan.Expressions;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.type.SqlType;
import dev.mart.server.planner.algebra.Conditions;
import dev.mart.server.planner.algebra.Nodes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/// A run of joins taken apart into relations and the conditions between them, so that it can be put together in
/// another order. Columns are numbered across all relations.
final class JoinGraph {
    /// Bounds the work of ordering. The joins of a run beyond this many are ordered apart, as if they were one
    /// relation.
    private static final int MAX_JOINS = 100;

    /// An input of the run. An INNER relation can be joined at any time. Any other is the right side of a join of
    /// that `kind` on `condition`, which can be done as soon as the columns that the condition reads are there.
    record Relation(PlanNode node, int firstColumn, int width, Join.Kind kind, List<Expression> condition) {
        List<Integer> columns() {
            return Nodes.range(firstColumn, firstColumn + width);
        }

        /// The columns that joining the relation adds. That of a MARK join is numbered after the relation's own.
        List<Integer> addedColumns() {
            if (kind == Join.Kind.MARK) {
                return List.of(firstColumn + width);
            }
            return kind == Join.Kind.SEMI || kind == Join.Kind.ANTI ? List.of() : columns();
        }
    }

    private final List<Relation> relations = new ArrayList<>();
    private final List<Expression> columns = new ArrayList<>();
    private final List<Integer> owners = new ArrayList<>();
    private final List<Expression> conditions = new ArrayList<>();
    private final List<Set<Integer>> equalColumns = new ArrayList<>();
    private final List<Integer> output;
    private int joins;

    /// `prepare` is applied to each relation.
    JoinGraph(PlanNode root, UnaryOperator<PlanNode> prepare) {
        output = add(root, prepare);
        conditions.removeIf(this::addEquality);
        equalColumns.forEach(this::equateWithinRelations);
        conditions.forEach(this::addImpliedFilters);
    }

    /// Whether `node` is the top of a run of joins.
    static boolean startsAt(PlanNode node) {
        if (node instanceof Join join) {
            return join.kind() != Join.Kind.FULL && join.kind() != Join.Kind.SINGLE && Nodes.isDeterministic(join);
        }
        boolean transparent = node instanceof Project project
                ? Nodes.isSelection(project)
                : node instanceof Filter && Nodes.isDeterministic(node);
        return transparent && startsAt(node.inputs().getFirst());
    }

    List<Relation> relations() {
        return relations;
    }

    /// The conditions of inner joins and filters, other than those in [#equalColumns].
    List<Expression> conditions() {
        return conditions;
    }

    /// Sets of columns of INNER relations that must all be equal. Any two of a set can join their relations.
    List<Set<Integer>> equalColumns() {
        return equalColumns;
    }

    /// The columns that the run gives.
    List<Integer> output() {
        return output;
    }

    Expression column(int column) {
        return columns.get(column);
    }

    int ownerOf(int column) {
        return owners.get(column);
    }

    BitSet relationsOf(Expression expression) {
        BitSet read = new BitSet();
        Expressions.columnsOf(expression).stream().forEach(column -> read.set(ownerOf(column)));
        return read;
    }

    /// Returns the number of each column of `node`.
    private List<Integer> add(PlanNode node, UnaryOperator<PlanNode> prepare) {
        if (!startsAt(node) || joins == MAX_JOINS) {
            return addRelation(prepare.apply(node), Join.Kind.INNER, List.of(), Expression.TRUE);
        }
        if (node instanceof Join join && join.kind() == Join.Kind.RIGHT) {
            return add(Nodes.asLeftJoin(join), prepare);
        }
        joins += node instanceof Join ? 1 : 0;
        List<Integer> first = add(node.inputs().getFirst(), prepare);
        if (node instanceof Project project) {
            return project.expressions().stream()
                    .map(column -> first.get(((ColumnRef) column).index()))
                    .toList();
        }
        if (!(node instanceof Join join)) {
            conditions.addAll(conjuncts(((Filter) node).condition(), first));
            return first;
        }
        if (join.kind() != Join.Kind.INNER) {
            return Nodes.concat(first, addRelation(prepare.apply(join.right()), join.kind(), first, join.condition()));
        }
        List<Integer> both = Nodes.concat(first, add(join.right(), prepare));
        conditions.addAll(conjuncts(join.condition(), both));
        return both;
    }

    /// Returns the columns that joining the relation adds.
    private List<Integer> addRelation(PlanNode node, Join.Kind kind, List<Integer> leftColumns, Expression condition) {
        int first = columns.size();
        List<SqlType> types = node.types();
        for (SqlType type : kind == Join.Kind.MARK ? Nodes.concat(types, List.of(SqlType.BOOLEAN)) : types) {
            columns.add(new ColumnRef(columns.size(), type));
            owners.add(relations.size());
        }
        List<Integer> own = Nodes.range(first, first + types.size());
        Relation relation =
                new Relation(node, first, types.size(), kind, conjuncts(condition, Nodes.concat(leftColumns, own)));
        relations.add(relation);
        return relation.addedColumns();
    }

    private static List<Expression> conjuncts(Expression condition, List<Integer> numbers) {
        return Expressions.conjuncts(Conditions.renumber(condition, numbers::get));
    }

    private boolean addEquality(Expression condition) {
        if (!(condition instanceof Comparison(var operator, ColumnRef left, ColumnRef right))
                || operator != ComparisonOperator.EQUAL
                || ownerOf(left.index()) == ownerOf(right.index())
                || !relationsOf(condition).stream().allMatch(this::isInner)) {
            return false;
        }
        Set<Integer> merged = new TreeSet<>(List.of(left.index(), right.index()));
        equalColumns.removeIf(known -> {
            boolean overlaps = known.contains(left.index()) || known.contains(right.index());
            if (overlaps) {
                merged.addAll(known);
            }
            return overlaps;
        });
        equalColumns.add(merged);
        return true;
    }

    /// With this done, one equality for each set is enough at each join.
    private void equateWithinRelations(Set<Integer> equal) {
        Map<Integer, Integer> firstOfRelation = new HashMap<>();
        for (int column : equal) {
            Integer first = firstOfRelation.putIfAbsent(ownerOf(column), column);
            if (first != null) {
                filter(ownerOf(column), Conditions.equal(column(first), column(column)));
            }
        }
    }

    /// `(a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4)` can only be met by rows of `a` with `x IN (1, 3)`.
    private void addImpliedFilters(Expression condition) {
        List<Expression> branches = Conditions.disjuncts(condition);
        if (branches.size() < 2) {
            return;
        }
        relationsOf(condition).stream().filter(this::isInner).forEach(relation -> {
            List<Expression> implied = branches.stream()
                    .map(branch -> Expressions.allOf(Expressions.conjuncts(branch).stream()
                            .filter(conjunct -> readsOnly(conjunct, relation) && Conditions.isHarmless(conjunct))
                            .toList()))
                    .distinct()
                    .toList();
            if (!implied.contains(Expression.TRUE)) {
                filter(relation, Conditions.anyOf(implied));
            }
        });
    }

    private boolean readsOnly(Expression expression, int relation) {
        BitSet read = relationsOf(expression);
        return read.cardinality() == 1 && read.get(relation);
    }

    private boolean isInner(int relation) {
        return relations.get(relation).kind() == Join.Kind.INNER;
    }

    private void filter(int index, Expression condition) {
        Relation relation = relations.get(index);
        PlanNode filtered = Nodes.filterEarly(relation.node(), Conditions.shift(condition, -relation.firstColumn()));
        relations.set(
                index,
                new Relation(
                        filtered, relation.firstColumn(), relation.width(), relation.kind(), relation.condition()));
    }
}
