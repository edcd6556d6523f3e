package dev.mart.engine.segment;

import dev.mart.common.type.Value;
import dev.mart.engine.vector.CodedVector;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Some rows of a block, which are decoded only if their values are asked for. It keeps the whole block in memory, so
/// it is for consumers that hold on to no batch.
public final class BlockRows implements CodedVector {
    private final CodedBlock block;
    private final Coding coding;
    private final int first;

    /// Null if the rows follow each other from `first`.
    private final int @Nullable [] listed;

    private final int size;
    private volatile @Nullable FlatVector values;

    private BlockRows(CodedBlock block, int first, int @Nullable [] listed, int size) {
        this.block = block;
        this.first = first;
        this.listed = listed;
        this.size = size;
        coding = block.coding();
    }

    /// As [Block#slice].
    public static Vector slice(Block block, int from, int to) {
        return block instanceof CodedBlock coded ? new BlockRows(coded, from, null, to - from) : block.slice(from, to);
    }

    /// As [Block#select], but it keeps `rows`, none of which may be negative.
    public static Vector select(Block block, int[] rows) {
        return block instanceof CodedBlock coded
                ? new BlockRows(coded, 0, rows, rows.length)
                : block.select(rows, rows.length);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Coding coding() {
        return coding;
    }

    @Override
    public void readCodes(int[] into) {
        if (listed == null) {
            block.codes().copy(first, size, into);
        } else {
            block.codes().gather(listed, size, into);
        }
        if (block instanceof RangeBlock range) {
            range.markNulls(into, size);
        }
    }

    @Override
    public CodedVector withEntries(FlatVector entries) {
        return new BlockRows(new DictionaryBlock(block.codes(), entries), first, listed, size);
    }

    @Override
    public Vector select(int[] rows, int count) {
        if (listed != null) {
            return block.select(Rows.gather(listed, rows, count, NULL_ROW), count);
        }
        int[] inBlock = new int[count];
        for (int i = 0; i < count; i++) {
            inBlock[i] = (first + rows[i]) | (rows[i] >> 31);
        }
        return block.select(inBlock, count);
    }

    @Override
    public FlatVector flatten() {
        FlatVector known = values;
        if (known == null) {
            known = (listed == null ? block.slice(first, first + size) : block.select(listed, size)).flatten();
            values = known;
        }
        return known;
    }

    @Override
    public boolean isNull(int row) {
        return flatten().isNull(row);
    }

    @Override
    public Value valueAt(int row) {
        return flatten().valueAt(row);
    }

    @Override
    public long retainedBytes() {
        return block.retainedBytes() + (long) (Integer.BYTES + Long.BYTES) * size;
    }
}
