package dev.mart.engine.exec;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/// Which task rests for how long, on a clock that only work and rest move.
class TimeSlicesTest {
    private static final long BATCH_NANOS = 100_000;

    private long now;
    private boolean crowded = true;
    private final TimeSlices slices = new TimeSlices(
            new Ticker() {
                @Override
                public long read() {
                    return now;
                }
            },
            () -> crowded,
            nanos -> now += nanos);

    @Test
    void theTasksOfALoneQueryNeverRest() {
        TimeSlices.Share first = slices.join();
        assertThat(workedMillis(first, 100)).isEqualTo(100);
        try (TimeSlices.Share _ = slices.join()) {
            assertThat(workedMillis(first, 5000)).isEqualTo(5000);
        }
    }

    @Test
    void aLongTaskKeepsATenthWhileANewOneNeedsTheProcessors() {
        TimeSlices.Share heavy = slices.join();
        assertThat(workedMillis(heavy, 1000)).isEqualTo(1000);
        try (TimeSlices.Share quick = slices.join()) {
            assertThat(workedMillis(heavy, 80)).isEqualTo(8);
            assertThat(workedMillis(quick, 40)).isEqualTo(40);
            crowded = false;
            assertThat(workedMillis(heavy, 40)).isEqualTo(40);
            crowded = true;
        }
        assertThat(workedMillis(heavy, 80)).isEqualTo(80);
    }

    @Test
    void aTaskThatTurnsOutLongLosesItsPrecedence() {
        TimeSlices.Share heavy = slices.join();
        assertThat(workedMillis(heavy, 1000)).isEqualTo(1000);
        try (TimeSlices.Share _ = slices.join()) {
            assertThat(workedMillis(heavy, 250)).isLessThan(100);
            assertThat(workedMillis(heavy, 1000)).isEqualTo(1000);
        }
    }

    private long workedMillis(TimeSlices.Share task, long duringMillis) {
        long worked = 0;
        for (long end = now + TimeUnit.MILLISECONDS.toNanos(duringMillis); now < end; now += BATCH_NANOS) {
            task.giveWay();
            worked += BATCH_NANOS;
        }
        return TimeUnit.NANOSECONDS.toMillis(worked);
    }
}
