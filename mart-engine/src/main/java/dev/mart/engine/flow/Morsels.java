package dev.mart.engine.flow;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/// A source whose work comes in numbered pieces, which its lanes take in turn.
public record Morsels(int count, Workspace workspace, Supplier<Reader> readers) implements Source {
    private static final long ALONE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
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
        runOnAllLanes(new AtomicInteger(), sinks);
    }

    /// For work that looks small: other lanes join in only if it turns out not to be.
    public void runAloneAtFirst(Supplier<Sink> sinks) {
        AtomicInteger next = new AtomicInteger();
        long start = System.nanoTime();
        readWhile(() -> System.nanoTime() - start < ALONE_NANOS, next, sinks);
        runOnAllLanes(next, sinks);
    }

    private void runOnAllLanes(AtomicInteger next, Supplier<Sink> sinks) {
        Lanes.run(
                Math.clamp(count - next.get(), 0, workspace.lanes()),
                workspace.cancellation(),
                _ -> readWhile(() -> true, next, sinks));
    }

    private void readWhile(BooleanSupplier goesOn, AtomicInteger next, Supplier<Sink> sinks) {
        int morsel = next.getAndIncrement();
        if (morsel >= count) {
            return;
        }
        Sink sink = sinks.get();
        Reader reader = readers.get();
        for (; morsel < count; morsel = goesOn.getAsBoolean() ? next.getAndIncrement() : count) {
            workspace.checkpoint();
            if (!reader.read(morsel, sink)) {
                next.set(count);
            }
        }
        sink.finish();
    }
}
