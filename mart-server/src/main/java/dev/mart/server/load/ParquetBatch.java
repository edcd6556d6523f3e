package dev.mart.server.load;

import dev.hardwood.metadata.PhysicalType;
import dev.hardwood.reader.ColumnReader;
import dev.hardwood.reader.Validity;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Nulls;
import dev.mart.engine.vector.TextVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// The current batch of one Parquet column, as vectors of what is physically stored. Each is good until the next batch.
final class ParquetBatch {
    private final ColumnReader reader;
    /// Used again for each batch, as every collection of the young generation has to copy the pages read ahead.
    private long[] longs = new long[0];

    ParquetBatch(ColumnReader reader) {
        this.reader = reader;
    }

    int size() {
        return reader.getRecordCount();
    }

    /// For INT32 and INT64.
    LongVector integers() {
        long[] values = longs();
        if (reader.getColumnSchema().type() == PhysicalType.INT64) {
            System.arraycopy(reader.getLongs(), 0, values, 0, values.length);
        } else {
            int[] stored = reader.getInts();
            for (int row = 0; row < values.length; row++) {
                values[row] = stored[row];
            }
        }
        return new LongVector(values, nulls());
    }

    LongVector booleans() {
        boolean[] stored = reader.getBooleans();
        Arrays.setAll(longs(), row -> Nulls.bit(stored[row]));
        return new LongVector(longs, nulls());
    }

    DoubleVector floats() {
        float[] stored = reader.getFloats();
        double[] values = new double[size()];
        Arrays.setAll(values, row -> stored[row]);
        return new DoubleVector(values, nulls());
    }

    DoubleVector doubles() {
        return new DoubleVector(Arrays.copyOf(reader.getDoubles(), size()), nulls());
    }

    /// The bytes are not yet known to be UTF-8.
    TextVector texts() {
        int[] offsets = reader.getBinaryOffsets();
        return new TextVector(
                Arrays.copyOf(reader.getBinaryValues(), offsets[size()]),
                Arrays.copyOf(offsets, size()),
                Arrays.copyOfRange(offsets, 1, size() + 1),
                nulls());
    }

    boolean @Nullable [] nulls() {
        Validity validity = reader.getLeafValidity();
        if (!validity.hasNulls()) {
            return null;
        }
        boolean[] nulls = new boolean[size()];
        for (int row = 0; row < nulls.length; row++) {
            nulls[row] = validity.isNull(row);
        }
        return nulls;
    }

    private long[] longs() {
        longs = longs.length == size() ? longs : new long[size()];
        return longs;
    }
}
