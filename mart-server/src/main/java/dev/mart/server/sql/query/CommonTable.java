package dev.mart.server.sql.query;

import dev.mart.common.error.SqlError;
import dev.mart.common.plan.PlanNode;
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
        private boolean used;

        Bound(String name, Binding.Repeatable<PlanNode> plan, @Nullable Closure home) {
            this.name = name;
            this.plan = plan;
            this.home = home;
        }

        @Override
        public PlanNode use(Environment user) {
            if (!plan.deterministic()) {
                if (used) {
                    throw SqlError.unsupported("a second use of volatile WITH query \"" + name + "\"")
                            .hint("Keep its rows with CREATE TABLE AS.");
                }
                user.binding().countVolatileCall();
            }
            used = true;
            user.binding().countTerms(plan.terms());
            Closure origin = home;
            Closure here = user.closure();
            if (origin == null || here == null || here.equals(origin)) {
                return plan.value();
            }
            return Closure.mapOuterReferences(plan.value(), reference -> here.handDown(reference, origin));
        }
    }
}
