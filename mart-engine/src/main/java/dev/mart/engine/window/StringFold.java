package dev.mart.engine.window;

import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// `string_agg`. A state is a tree of pieces, so that joining two copies nothing.
final class StringFold implements Fold {
    private sealed interface Rope {}

    private record Piece(TextVector delimiters, TextVector values, int row) implements Rope {}

    private record Joined(Rope left, Rope right) implements Rope {}

    private final int valueColumn;
    private final int delimiterColumn;
    private final @Nullable Rope[] ropes;
    private final Deque<Rope> unwritten = new ArrayDeque<>();
    private final ByteOutput text = new ByteOutput();

    StringFold(int valueColumn, int delimiterColumn, int slots) {
        this.valueColumn = valueColumn;
        this.delimiterColumn = delimiterColumn;
        ropes = new Rope[slots];
    }

    @Override
    public void clear(int slot) {
        ropes[slot] = null;
    }

    @Override
    public void add(int slot, FlatVector[] columns, int row) {
        if (!columns[valueColumn].isNull(row)) {
            append(slot, new Piece((TextVector) columns[delimiterColumn], (TextVector) columns[valueColumn], row));
        }
    }

    @Override
    public void merge(int slot, int other) {
        Rope rope = ropes[other];
        if (rope != null) {
            append(slot, rope);
        }
    }

    @Override
    public void appendResult(int slot, VectorBuilder results) {
        Rope rope = ropes[slot];
        if (rope == null) {
            results.appendNull();
            return;
        }
        text.clear();
        unwritten.push(rope);
        for (boolean first = true; !unwritten.isEmpty(); ) {
            switch (unwritten.pop()) {
                case Joined(Rope left, Rope right) -> {
                    unwritten.push(right);
                    unwritten.push(left);
                }
                case Piece(TextVector delimiters, TextVector values, int row) -> {
                    if (!first && !delimiters.isNull(row)) {
                        text.write(
                                delimiters.bytes(),
                                delimiters.starts()[row],
                                delimiters.ends()[row]);
                    }
                    text.write(values.bytes(), values.starts()[row], values.ends()[row]);
                    first = false;
                }
            }
        }
        ((TextBuilder) results).appendBytes(text.bytes(), 0, text.size());
    }

    private void append(int slot, Rope rope) {
        Rope before = ropes[slot];
        ropes[slot] = before == null ? rope : new Joined(before, rope);
    }
}
