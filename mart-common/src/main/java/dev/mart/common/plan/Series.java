package dev.mart.common.plan;

import dev.mart.common.type.Column;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// `generate_series`: for each input row, gives that row with each value from `start` to `stop`, or nothing if an
/// argument is NULL. The arguments may read the row; a series that stands alone has one empty row for input.
///
/// `start` and `stop` have the result's type: an integer, NUMERIC, TIMESTAMP or TIMESTAMPTZ. So has `step`, but for
/// timestamps it is an INTERVAL. `timeZone` is the session's, and is needed only for TIMESTAMPTZ.
public record Series(
        PlanNode input,
        Expression start,
        Expression stop,
        Expression step,
        @Nullable Expression timeZone,
        Column result)
        implements PlanNode {
    @Override
    public List<Column> columns() {
        return Stream.concat(input.columns().stream(), Stream.of(result)).toList();
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
