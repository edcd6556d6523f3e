package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.PlanNode;
import dev.mart.common.plan.Shared;
import org.jspecify.annotations.Nullable;

/// A query that WITH has named.
interface CommonTable {
    /// The plan for one place that names the query.
    PlanNode use(Environment user);

    /// It was bound once, under the closure `home`, and its uses share the plan.
    final class Bound implements CommonTable {
        private final String name;
        private final Binding.Repeatable<PlanNode> plan;
        private final @Nullable Closure home;
        private final PlanNode shared;

        Bound(String name, int id, Binding.Repeatable<PlanNode> plan, @Nullable Closure home) {
            this.name = name;
            this.plan = plan;
            this.home = home;
            shared = new Shared(id, plan.value());
        }

        @Override
        public PlanNode use(Environment user) {
            user.binding().countCopies(plan.terms());
            Closure origin = home;
            Closure here = user.closure();
            if (origin == null || here == null || here.equals(origin)) {
                return shared;
            }
            return Closure.mapOuterReferences(shared, reference -> {
                if (!plan.deterministic()) {
                    throw SqlError.unsupported(
                            "using volatile, correlated WITH query \"" + name + "\" in a deeper subquery");
                }
                return here.handDown(reference, origin);
            });
        }
    }
}
