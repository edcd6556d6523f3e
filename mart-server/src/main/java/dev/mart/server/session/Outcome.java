package dev.mart.server.session;

import com.google.common.collect.Lists;
import dev.mart.common.type.Layout;
import dev.mart.common.type.Value;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/// What starting a command leads to.
sealed interface Outcome {
    record Done(String tag) implements Outcome {}

    /// Rows that are yet to be made. `producer` may run on another thread, so it must not touch the session. `tag`
    /// is given the number of rows that were sent.
    record Rows(Consumer<Sink> producer, LongFunction<String> tag) implements Outcome {}

    /// The next `count` rows of a cursor.
    record Fetched(Portal cursor, long count) implements Outcome {}

    /// Rows of text that are already known.
    static Outcome ofText(String tag, List<List<String>> rows) {
        List<Vector> columns = IntStream.range(0, rows.getFirst().size())
                .<Vector>mapToObj(i -> FlatVector.of(Layout.TEXT, Lists.transform(rows, row -> Value.of(row.get(i)))))
                .toList();
        return new Rows(sink -> sink.accept(new Batch(columns, rows.size())), _ -> tag);
    }
}
