package dev.mart.engine.exec;

import com.google.common.collect.MapMaker;
import dev.mart.common.error.SqlError;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Value;
import dev.mart.engine.expression.ConstantFolder;
import dev.mart.engine.expression.Evaluator;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.flow.Workspace;
import dev.mart.engine.vector.Batch;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/// One node's share of one stage of a query.
public final class Task {
    private final TaskInputs inputs;
    private final List<Value> parameters;
    private final Workspace workspace;
    private final Map<PlanNode, OperatorProfile> profiles =
            new MapMaker().weakKeys().makeMap();

    public Task(TaskInputs inputs, List<Value> parameters, Workspace workspace) {
        this.inputs = inputs;
        this.parameters = parameters;
        this.workspace = workspace;
    }

    /// Pushes the plan's rows as [Source#run] does, and returns with no memory or files held. It fails with a
    /// [SqlError], whatever the cause.
    public void run(PlanNode root, Supplier<Sink> sinks) {
        try (TimeSlices.Share share = TimeSlices.OF_PROCESS.join()) {
            Lanes.run(
                    1,
                    workspace.cancellation(),
                    _ -> new Operators(this, workspace.givingWayBy(share::giveWay), Scope.whole(inputs))
                            .of(root, List.of())
                            .run(sinks));
        }
    }

    /// Makes [#run] fail soon with `reason`. Any thread may call it.
    public void cancel(SqlError reason) {
        workspace.cancellation().cancel(reason);
    }

    /// Any thread may ask, at any time.
    public OperatorProfile profile(PlanNode node) {
        return profiles.computeIfAbsent(node, _ -> new OperatorProfile());
    }

    Source metered(PlanNode node, Source source) {
        return new MeteredSource(source, profile(node));
    }

    TaskInputs inputs() {
        return inputs;
    }

    Expression fold(Expression expression) {
        return ConstantFolder.fold(expression, parameters);
    }

    /// The value of an expression that reads no column.
    Value value(Expression expression) {
        Expression folded = fold(expression);
        return folded instanceof Expression.Constant constant
                ? constant.value()
                : Evaluator.of(folded).evaluate(new Batch(List.of(), 1)).valueAt(0);
    }
}
