package dev.mart.server.write;

import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.catalog.Change;
import dev.mart.server.leader.Retention;
import dev.mart.server.leader.Term;
import dev.mart.server.leader.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/// Merges the small parts that many small commits leave, in the background.
public final class Compactor {
    /// From this many parts on, a table's writers wait for its compaction.
    private static final int CROWDED_PARTS = 256;
    private static final Duration MAX_WRITER_DELAY = Duration.ofSeconds(10);

    private final Term term;
    private final Cancellation cancellation;

    public Compactor(Term term, Cancellation cancellation) {
        this.term = term;
        this.cancellation = cancellation;
    }

    /// Makes one merge in each table that needs it. One that fails does not hold up the others.
    public void compact() {
        SqlError failure = null;
        for (Table table : term.state().catalog().tables()) {
            try (Retention.Pin pin = term.retention().pin()) {
                pin.state().catalog().table(table.id()).ifPresent(this::compact);
            } catch (SqlError e) {
                failure = e.state() == SqlState.SERIALIZATION_FAILURE ? failure : e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void compact(Table table) {
        List<Part> inputs = Merging.choose(table.parts());
        if (!inputs.isEmpty()) {
            try (WrittenPart merged = Merging.merge(term, table.definition(), inputs, term.memory(), cancellation)) {
                WrittenPart.commit(
                        term,
                        List.of(merged),
                        List.of(new Change.MergeParts(table.definition(), inputs, merged.part())));
            }
        }
    }

    /// Holds a writer up while its table has many parts that compaction has yet to merge.
    static void awaitRoom(Term term, UUID table, Cancellation cancellation) {
        Waiting.until(
                () -> {
                    cancellation.check();
                    List<Part> parts = term.state()
                            .catalog()
                            .table(table)
                            .map(Table::parts)
                            .orElse(List.of());
                    return parts.size() < CROWDED_PARTS || Merging.choose(parts).isEmpty();
                },
                MAX_WRITER_DELAY);
    }
}
