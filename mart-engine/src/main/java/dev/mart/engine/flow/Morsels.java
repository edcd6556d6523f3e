package dev.mart.engine.flow;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// A source whose work comes in numbered pieces, which its lanes take in turn.
public record Morsels(int count, Workspace workspace, Supplier<Reader> readers) implements Source {
    /// One lane's way to do a piece of the work.
    public interface Reader {
        /// Pushes the morsel's rows without finishing `sink`. Returns false if the sink wants no more.
        boolean read(int morsel, Sink sink);
    }

    /// The rows of `count` sources, each of which must keep to one lane at a time.
    public static Source ofSources(int count, Workspace workspace, IntFunction<Source> sources) {
        return new Morsels(
                count, workspace, () -> (morsel, sink) -> Sources.drain(sources.apply(morsel), sink::accept));
    }

    @Override
    public void run(Supplier<Sink> sinks) {
        AtomicInteger next = new AtomicInteger();
        Lanes.run(Math.min(count, workspace.lanes()), workspace.cancellation(), _ -> {
            int morsel = next.getAndIncrement();
            if (morsel >= count) {
                return;
            }
            Sink sink = sinks.get();
            Reader reader = readers.get();
            for (; morsel < count; morsel = next.getAndIncrement()) {
                workspace.checkpoint();
                if (!reader.read(morsel, sink)) {
                    next.set(count);
                }
            }
            sink.finish();
        });
    }
}
