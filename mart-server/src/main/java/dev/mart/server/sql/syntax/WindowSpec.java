package dev.mart.server.sql.syntax;

import dev.mart.common.plan.Frame.Exclusion;
import dev.mart.common.plan.Frame.Unit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What follows OVER. `OVER w` is that window itself, while `OVER (w ...)` `copies` it and may add to it.
public record WindowSpec(
        @Nullable Name base,
        boolean copies,
        List<Term> partition,
        List<SortItem> order,
        @Nullable Frame frame,
        int position) {
    public static WindowSpec named(Name name) {
        return new WindowSpec(name, false, List.of(), List.of(), null, name.position());
    }

    public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {}

    public record Bound(Edge edge, @Nullable Term offset, int position) {}

    public enum Edge {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }
}
