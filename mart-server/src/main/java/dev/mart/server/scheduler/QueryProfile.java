package dev.mart.server.scheduler;

import dev.mart.common.message.OperatorProfile;
import dev.mart.common.plan.PlanNode;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// What a query did, over all nodes.
public final class QueryProfile {
    private final IdentityHashMap<PlanNode, OperatorProfile> operators = new IdentityHashMap<>();
    private final Map<UUID, Integer> fragmentsByWorker;
    private final int attempts;

    QueryProfile(
            List<PlanNode> nodes, List<OperatorProfile> profiles, Map<UUID, Integer> fragmentsByWorker, int attempts) {
        for (int i = 0; i < nodes.size(); i++) {
            operators.merge(nodes.get(i), profiles.get(i), OperatorProfile::merge);
        }
        this.fragmentsByWorker = Map.copyOf(fragmentsByWorker);
        this.attempts = attempts;
    }

    /// `node` must be the very object that was in the query's plan.
    public OperatorProfile of(PlanNode node) {
        return operators.getOrDefault(node, OperatorProfile.NONE);
    }

    /// The workers that ran tasks, and how many fragments each had.
    public Map<UUID, Integer> fragmentsByWorker() {
        return fragmentsByWorker;
    }

    /// More than 1 if the query had to start again.
    public int attempts() {
        return attempts;
    }
}
