package dev.mart.engine.exec;

import dev.mart.engine.flow.Sink;
import dev.mart.engine.flow.Source;
import dev.mart.engine.vector.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Counts an operator's rows, and charges each thread's time to the operator that it is in.
record MeteredSource(Source source, OperatorProfile own) implements Source {
    private static final ThreadLocal<Clock> CLOCKS = ThreadLocal.withInitial(Clock::new);

    private static final class Clock {
        private @Nullable OperatorProfile running;
        private long since;

        /// Returns the operator that was running.
        @Nullable
        OperatorProfile switchTo(@Nullable OperatorProfile next) {
            OperatorProfile previous = running;
            long now = System.nanoTime();
            if (previous != null) {
                previous.nanos.add(now - since);
            }
            running = next;
            since = now;
            return previous;
        }
    }

    @Override
    public void run(Supplier<Sink> sinks) {
        OperatorProfile consumer = CLOCKS.get().switchTo(own);
        try {
            source.run(() -> meter(sinks.get(), consumer));
        } finally {
            CLOCKS.get().switchTo(consumer);
        }
    }

    private Sink meter(Sink sink, @Nullable OperatorProfile consumer) {
        CLOCKS.get().switchTo(own);
        return new Sink() {
            @Override
            public boolean accept(Batch batch) {
                own.rows.add(batch.size());
                Clock clock = CLOCKS.get();
                clock.switchTo(consumer);

                boolean wanted = sink.accept(batch);
                clock.switchTo(own);
                return wanted;
            }

            @Override
            public void finish() {
                CLOCKS.get().switchTo(consumer);
                sink.finish();
                CLOCKS.get().switchTo(null);
            }
        };
    }
}
