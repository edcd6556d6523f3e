package dev.mart.server.copy;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.vector.Batch;
import dev.mart.server.sql.Command;
import dev.mart.server.write.RefusedRow;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Runs one COPY FROM STDIN. Each lane takes a chunk, parses it and hands on its rows, so memory stays at a chunk
/// for each lane. Between parsing and handing on, chunks report in their order: that numbers the lines, and makes
/// the error that of the first bad line.
public final class CopyLoader {
    private final TableDefinition table;
    private final TableRows tableRows;
    /// Null for [BatchFormat].
    private final @Nullable CopyFormat format;

    private final ZoneId zone;
    private final Cancellation cancellation;

    private long reportedChunks;
    private long lines;

    private boolean stopped;

    /// Checks the options. A failed load cancels `cancellation`, so that no lane goes on waiting for the client.
    public CopyLoader(Command.CopyFrom copy, ZoneId zone, Cancellation cancellation) {
        table = copy.table();
        tableRows = new TableRows(copy);
        format = copy.options().equals(List.of(new Command.Option("format", List.of(BatchFormat.NAME))))
                ? null
                : CopyFormat.forReading(
                        copy.options(), Lists.transform(tableRows.givenColumns(), ColumnDefinition::name));
        this.zone = zone;
        this.cancellation = cancellation;
    }

    /// Gives all rows to `append`, from many threads.
    public void load(CopySource source, MemoryBudget memory, Consumer<Batch> append) {
        CopyFormat text = format;
        if (text == null) {
            Framer framer = new Framer(source);
            runLanes(() -> new FrameParser(framer, tableRows.givenColumns(), zone), memory, append);
        } else {
            Chunker chunker = new Chunker(text, source);
            runLanes(() -> new ChunkParser(chunker, text, tableRows, zone), memory, append);
            chunker.skipRest();
        }
    }

    private void runLanes(Supplier<ChunkReader> readers, MemoryBudget memory, Consumer<Batch> append) {
        cancellation.onCancel(_ -> stop());
        Lanes.run(Runtime.getRuntime().availableProcessors(), cancellation, _ -> {
            try (MemoryBudget laneMemory = memory.child()) {
                runLane(readers.get(), laneMemory, append);
            }
        });
    }

    private void runLane(ChunkReader reader, MemoryBudget memory, Consumer<Batch> append) {
        for (ChunkReader.Parsed parsed = reader.next(); parsed != null; parsed = reader.next()) {
            cancellation.check();
            memory.resize(reader.retainedBytes() + parsed.rows().retainedBytes());
            if (!awaitTurn(parsed.number())) {
                return;
            }
            long linesBefore = lines;
            if (parsed.fault() instanceof ChunkReader.Fault(SqlError error, String place)) {
                throw error.context(place(linesBefore + parsed.lines()) + place);
            }
            // Of two equal keys the later is at fault, and a dimension is pleasant to read in the order of its file.
            boolean inOrder = table.dimension() || !table.primaryKey().isEmpty();
            if (!inOrder) {
                report(parsed);
            }
            append(parsed.rows(), append, reader, linesBefore);
            if (inOrder) {
                report(parsed);
            }
        }
    }

    private void append(Batch fields, Consumer<Batch> append, ChunkReader reader, long linesBefore) {
        for (int from = 0; from < fields.size(); from += tableRows.maxRows()) {
            try {
                append.accept(
                        tableRows.complete(fields.slice(from, Math.min(from + tableRows.maxRows(), fields.size()))));
            } catch (SqlError e) {
                throw e.getCause() instanceof RefusedRow refused
                        ? e.context(place(linesBefore + reader.lineOf(from + refused.row())))
                        : e;
            }
        }
    }

    private String place(long line) {
        return "COPY " + table.name() + ", line " + line;
    }

    /// Returns false if the load stopped at an earlier chunk.
    private synchronized boolean awaitTurn(long chunk) {
        try {
            while (reportedChunks < chunk && !stopped) {
                wait();
            }
            return !stopped;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw SqlError.of(SqlState.QUERY_CANCELED, "COPY was interrupted").causedBy(e);
        }
    }

    private synchronized void report(ChunkReader.Parsed parsed) {
        reportedChunks++;
        lines += parsed.lines();

        stopped |= parsed.sawEndMarker();
        notifyAll();
    }

    private synchronized void stop() {
        stopped = true;
        notifyAll();
    }
}
