package dev.mart.server.scheduler;

import dev.mart.common.error.SqlError;
import dev.mart.common.message.QueryOptions;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.type.Value;
import java.util.List;
import java.util.function.Consumer;

/// A plan to run, and how. `warnings` gets what the client should be told besides rows or an error; it is called on
/// the thread that runs the query.
public record Query(PlanNode plan, List<Value> parameters, QueryOptions options, Consumer<SqlError> warnings) {
    public Query(PlanNode plan, List<Value> parameters) {
        this(plan, parameters, QueryOptions.DEFAULT, _ -> {});
    }
}
