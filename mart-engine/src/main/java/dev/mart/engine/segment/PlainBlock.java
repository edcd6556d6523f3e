package dev.mart.engine.segment;

import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;

/// Values that no encoding suits.
public record PlainBlock(FlatVector values, Zone zone) implements Block {
    public PlainBlock(FlatVector values) {
        this(values, Zone.of(values));
    }

    @Override
    public Vector slice(int from, int to) {
        return values.select(Rows.range(from, to), to - from);
    }

    @Override
    public Vector select(int[] rows, int count) {
        return values.select(rows, count);
    }

    @Override
    public long retainedBytes() {
        return values.retainedBytes();
    }
}
