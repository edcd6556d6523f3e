package dev.mart.server.planner.rewrite;

import dev.mart.common.plan.Aggregate;
import dev.mart.common.plan.AggregateCall;
import dev.mart.common.plan.Exchange;
import dev.mart.common.plan.Expand;
import dev.mart.common.plan.Filter;
import dev.mart.common.plan.Join;
import dev.mart.common.plan.Lateral;
import dev.mart.common.plan.Limit;
import dev.mart.common.plan.Listing;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Plans;
import dev.mart.common.plan.Project;
import dev.mart.common.plan.Reread;
import dev.mart.common.plan.Scan;
import dev.mart.common.plan.Series;
import dev.mart.common.plan.Shared;
import dev.mart.common.plan.Sort;
import dev.mart.common.plan.Union;
import dev.mart.common.plan.Values;
import dev.mart.common.plan.Window;

/// Drops sorts whose order nothing sees, as when a view with ORDER BY is joined or grouped. Each would bring all its
/// rows to the naming node.
public final class NeedlessSorts {
    private NeedlessSorts() {}

    public static PlanNode drop(PlanNode plan) {
        return drop(plan, true);
    }

    private static PlanNode drop(PlanNode node, boolean orderSeen) {
        if (node instanceof Sort sort && !orderSeen) {
            return drop(sort.input(), false);
        }
        boolean inputOrderSeen = switch (node) {
            case Join _, Lateral _, Exchange _, Shared _ -> false;
            case Aggregate aggregate ->
                aggregate.calls().stream().anyMatch(call -> call.kind() == AggregateCall.Kind.STRING_AGG);
            case Limit _, Window _ -> true;
            case Filter _, Project _, Sort _, Union _, Series _, Expand _, Scan _, Values _, Listing _, Reread _ ->
                orderSeen;
        };
        return Plans.mapInputs(node, input -> drop(input, inputOrderSeen));
    }
}
