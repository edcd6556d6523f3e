package dev.mart.server.planner;

/// The settings that change a plan. `broadcastMaxRows` is `join.broadcast.maxrow`: the most rows that an input which
/// comes from a fact table is expected to have, if it is to be sent to every worker.
public record PlannerSettings(long broadcastMaxRows) {
    public static final PlannerSettings DEFAULT = new PlannerSettings(1_000_000);
}
