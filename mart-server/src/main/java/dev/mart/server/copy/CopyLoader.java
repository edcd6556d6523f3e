package dev.mart.server.copy;

import com.google.common.collect.Lists;
import dev.mart.common.catalog.ColumnDefinition;
import dev.mart.common.catalog.TableDefinition;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Lanes;
import dev.mart.engine.memory.MemoryBudget;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.server.sql.Command;
import java.time.ZoneId;
import java.util.function.Consumer;

/// Runs one COPY FROM STDIN. Each lane takes a chunk, parses it and hands on its rows, so memory stays at a chunk
/// for each lane. Between parsing and handing on, chunks report in their order: that numbers the lines, and makes
/// the error that of the first bad line.
public final class CopyLoader {
    private final TableDefinition table;
    private final TableRows tableRows;
    private final CopyFormat format;
    private final ZoneId zone;
    private final Cancellation cancellation;

    private long reportedChunks;
    private long lines;

    private boolean stopped;

    /// Checks the options. A failed load cancels `cancellation`, so that no lane goes on waiting for the client.
    public CopyLoader(Command.CopyFrom copy, ZoneId zone, Cancellation cancellation) {
        table = copy.table();
        tableRows = new TableRows(copy);
        format = CopyFormat.forReading(
                copy.options(), Lists.transform(tableRows.givenColumns(), ColumnDefinition::name));
        this.zone = zone;
        this.cancellation = cancellation;
    }

    /// Gives all rows to `append`, from many threads.
    public void load(CopySource source, MemoryBudget memory, Consumer<Batch> append) {
        Chunker chunker = new Chunker(format, source);
        cancellation.onCancel(_ -> stop());
        Lanes.run(Runtime.getRuntime().availableProcessors(), cancellation, _ -> {
            try (MemoryBudget laneMemory = memory.child()) {
                runLane(chunker, laneMemory, append);
            }
        });
        chunker.skipRest();
    }

    private void runLane(Chunker chunker, MemoryBudget memory, Consumer<Batch> append) {
        ChunkParser parser = new ChunkParser(format, tableRows, zone);
        ByteOutput buffer = new ByteOutput();
        for (Chunker.Chunk chunk = chunker.next(buffer); chunk != null; chunk = chunker.next(buffer)) {
            cancellation.check();
            ChunkParser.Parsed parsed = parser.parse(chunk);
            memory.resize(chunk.bytes().length + parsed.rows().retainedBytes());
            if (!awaitTurn(chunk.number())) {
                return;
            }
            if (parsed.fault() instanceof ChunkParser.Fault(SqlError error, String place)) {
                throw error.context(
                        "COPY " + table.qualifiedName().name() + ", line " + (lines + parsed.lines()) + place);
            }
            // A dimension is small, and pleasant to read in the order of its file.
            if (table.dimension()) {
                tableRows.complete(parsed.rows(), append);
                report(parsed);
            } else {
                report(parsed);
                tableRows.complete(parsed.rows(), append);
            }
        }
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

    private synchronized void report(ChunkParser.Parsed parsed) {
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
