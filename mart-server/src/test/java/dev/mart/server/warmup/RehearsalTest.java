package dev.mart.server.warmup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.Value;
import dev.mart.engine.vector.Batch;
import org.junit.jupiter.api.Test;

/// Nobody waits for the rehearsal, so a fault in it would only show as a slow first query.
class RehearsalTest {
    @Test
    void runsItsQueryToTheEnd() {
        Batch answer = new Rehearsal().run();

        assertThat(answer.size()).isEqualTo(6);
        assertThat(answer.column(0).valueAt(0)).isEqualTo(new Value.Text("kind 1"));
        assertThat(answer.column(1).valueAt(0)).isEqualTo(new Value.Int64(3));
        // One row in twenty, from row 13.
        assertThat(answer.column(3).valueAt(0)).isEqualTo(new Value.Int64(3277));
    }
}
