package dev.mart.engine.staging;

import dev.mart.common.type.Layout;
import dev.mart.common.type.SqlType;
import dev.mart.engine.segment.Segments;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.stream.Stream;

/// What the [StagedRows] of one write have in common: dictionaries, and memory to use again. Any thread may call.
public final class Staging {
    private final List<SqlType> types;
    private final List<SharedTexts> texts;
    private final PagePool pages = new PagePool();
    /// Emptied rows, with arrays of a whole segment's size for the columns that are not codes.
    private final Queue<StagedRows> spares =
            new ArrayBlockingQueue<>(Runtime.getRuntime().availableProcessors());

    public Staging(List<SqlType> types) {
        this.types = types;
        texts = Stream.generate(SharedTexts::new).limit(types.size()).toList();
    }

    /// The same rows, as codes wherever they can be.
    public Batch prepare(Batch batch) {
        List<Vector> columns = new ArrayList<>();
        for (Vector column : batch.columns()) {
            columns.add(
                    column.layout() == Layout.TEXT
                            ? texts.get(columns.size()).recode(column)
                            : RangeVector.narrow(column));
        }
        return new Batch(columns, batch.size());
    }

    public StagedRows newRows(int expectedRows) {
        StagedRows spare = expectedRows == Segments.MAX_ROWS ? spares.poll() : null;
        return spare != null
                ? spare
                : new StagedRows(types.stream()
                        .map(type -> new StagedColumn(type.layout(), expectedRows, pages))
                        .toList());
    }

    /// Takes back rows that are stored. Neither they nor their vectors may be used again.
    public void recycle(StagedRows rows) {
        boolean full = rows.size() == Segments.MAX_ROWS;
        rows.clear();
        if (full) {
            spares.offer(rows);
        }
    }

    /// What is held beside the [StagedRows] in use.
    public long retainedBytes() {
        return pages.surplusBytes()
                + texts.stream().mapToLong(SharedTexts::retainedBytes).sum();
    }

    /// Lets go of memory that was kept to be used again. Returns whether that lowered [#retainedBytes].
    public boolean shrink() {
        spares.clear();
        return pages.dropSurplus();
    }
}
