package dev.mart.server.planner.calcite;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;
import dev.mart.server.planner.algebra.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelVisitor;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;

/// A plan node that Calcite has no operator for, or that it must not look into.
final class ForeignRel extends AbstractRelNode {
    private final PlanNode node;
    private final int serial;
    private final List<RelNode> inputs;

    /// `serial` tells this node from the others of its plan; `inputs` stand in for those of `node`.
    ForeignRel(RelOptCluster cluster, PlanNode node, int serial, List<RelNode> inputs) {
        super(cluster, cluster.traitSetOf(Convention.NONE));
        this.node = node;
        this.serial = serial;
        this.inputs = new ArrayList<>(inputs);
    }

    PlanNode node() {
        return node;
    }

    /// The column of the first input that a filter on `column` may test instead, with the same outcome.
    OptionalInt passage(int column) {
        boolean open = switch (node) {
            case Window window -> window.partition().contains(column);
            case Join join -> join.kind() == Join.Kind.MARK || join.kind() == Join.Kind.SINGLE;
            case Aggregate _, Sort _, Series _, Project _, Filter _ -> true;
            case Scan _, Values _, Listing _, Limit _, Expand _, Union _, Lateral _, Exchange _, Shared _, Reread _ ->
                false;
        };
        return open ? Origin.of(node, column).stream().mapToInt(Origin::column).findFirst() : OptionalInt.empty();
    }

    @Override
    public List<RelNode> getInputs() {
        return List.copyOf(inputs);
    }

    @Override
    public void replaceInput(int ordinal, RelNode input) {
        inputs.set(ordinal, input);
        recomputeDigest();
    }

    @Override
    public void childrenAccept(RelVisitor visitor) {
        for (int i = 0; i < inputs.size(); i++) {
            visitor.visit(inputs.get(i), i, this);
        }
    }

    @Override
    public RelNode copy(RelTraitSet traits, List<RelNode> newInputs) {
        return new ForeignRel(getCluster(), node, serial, newInputs);
    }

    @Override
    protected RelDataType deriveRowType() {
        return RexConverter.rowType(node.types());
    }

    @Override
    public RelWriter explainTerms(RelWriter writer) {
        inputs.forEach(input -> writer.input("input", input));
        return writer.item("serial", serial);
    }
}
