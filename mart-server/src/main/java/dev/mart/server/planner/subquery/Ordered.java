package dev.mart.server.planner.subquery;

import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Sort;
import dev.mart.server.planner.algebra.Calls;
import dev.mart.server.planner.algebra.Nodes;
import java.util.List;

/// A plan with its sort taken out. `rows` has the plan's columns, then the ones that `keys` order it by.
record Ordered(PlanNode rows, List<Sort.Key> keys) {
    /// Looks for the sort through the steps that keep its order. Without one, there are no keys.
    static Ordered of(PlanNode plan) {
        if (plan instanceof Sort(var input, var keys)) {
            List<Integer> sorted = Calls.columnsOf(keys);
            int width = Nodes.width(input);
            return new Ordered(
                    Nodes.select(input, Nodes.concat(Nodes.range(0, width), sorted)),
                    Calls.renumber(keys, column -> width + sorted.indexOf(column)));
        }
        if (!(plan instanceof Project || plan instanceof Filter || plan instanceof Limit)) {
            return new Ordered(plan, List.of());
        }
        PlanNode source = plan.inputs().getFirst();
        Ordered input = of(source);
        if (plan instanceof Project project) {
            List<Expression> columns = Nodes.columnsOf(input.rows());
            int width = Nodes.width(source);
            return new Ordered(
                    Nodes.project(
                            input.rows(), Nodes.concat(project.expressions(), columns.subList(width, columns.size()))),
                    Calls.renumber(
                            input.keys(),
                            column -> column - width + project.expressions().size()));
        }
        PlanNode rows =
                plan instanceof Limit && !input.keys().isEmpty() ? new Sort(input.rows(), input.keys()) : input.rows();
        return new Ordered(Nodes.withInputs(plan, List.of(rows)), input.keys());
    }
}
