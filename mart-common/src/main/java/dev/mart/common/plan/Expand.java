package dev.mart.common.plan;

import dev.mart.common.type.Column;
import dev.mart.common.type.SqlType;
import java.util.ArrayList;
import java.util.List;

/// Readies rows for an [Aggregate] with ROLLUP, CUBE or GROUPING SETS. Gives each input row once for each of
/// `sets`: its columns, then the `keys` columns again, NULL where the set lacks them, then the set's number from 0.
/// Both `keys` and `sets` hold positions of input columns.
///
/// An empty set must make a group even of no rows, so it also gets a row that is all NULL but for its number.
/// Aggregates skip that row, provided that `count(*)` counts an input column that is never NULL.
public record Expand(PlanNode input, List<Integer> keys, List<List<Integer>> sets) implements PlanNode {
    public Expand {
        keys = List.copyOf(keys);
        sets = sets.stream().map(List::copyOf).toList();
    }

    @Override
    public List<Column> columns() {
        List<Column> original = input.columns();
        List<Column> columns = new ArrayList<>(original);
        keys.forEach(key -> columns.add(original.get(key)));
        columns.add(new Column("grouping_set", SqlType.INTEGER));
        return List.copyOf(columns);
    }

    @Override
    public List<PlanNode> inputs() {
        return List.of(input);
    }
}
