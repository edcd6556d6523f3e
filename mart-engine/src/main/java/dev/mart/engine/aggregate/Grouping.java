package dev.mart.engine.aggregate;

import dev.mart.common.plan.AggregateCall;
import dev.mart.common.type.SqlType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// What an aggregation computes from rows of `inputTypes`.
public record Grouping(List<SqlType> inputTypes, List<Integer> keys, List<AggregateCall> calls) {
    /// Two groupings that together do the work of one: `merge` runs over any number of results of `partial`.
    record Split(Grouping partial, Grouping merge) {}

    List<SqlType> keyTypes() {
        return keys.stream().map(inputTypes::get).toList();
    }

    /// Empty if a call needs all of a group's rows in one place.
    Optional<Split> split() {
        List<AggregateCall.Split> splits = IntStream.range(0, calls.size())
                .mapToObj(i -> calls.get(i).split(keys.size() + i))
                .flatMap(Optional::stream)
                .toList();
        if (splits.size() < calls.size()) {
            return Optional.empty();
        }
        List<AggregateCall> partials =
                splits.stream().map(AggregateCall.Split::partial).toList();
        List<SqlType> partialTypes = Stream.concat(
                        keyTypes().stream(),
                        partials.stream().map(call -> call.result().type()))
                .toList();
        return Optional.of(new Split(
                new Grouping(inputTypes, keys, partials),
                new Grouping(
                        partialTypes,
                        IntStream.range(0, keys.size()).boxed().toList(),
                        splits.stream().map(AggregateCall.Split::merge).toList())));
    }
}
