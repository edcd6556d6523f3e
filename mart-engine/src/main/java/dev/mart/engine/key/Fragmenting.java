package dev.mart.engine.key;

import com.google.common.math.LongMath;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.IntervalVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Vector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Says which fragment a row belongs to. Stored rows depend on the answer never changing (docs/formats.md).
public final class Fragmenting {
    private Fragmenting() {}

    /// The fragment of each of `rows` rows, given their key columns.
    public static int[] fragmentsOf(List<Vector> keys, List<SqlType> types, int rows, int fragments) {
        List<Vector> comparable = IntStream.range(0, keys.size())
                .mapToObj(i -> types.get(i).kind() == TypeKind.DATE ? midnights(keys.get(i)) : keys.get(i))
                .toList();
        return KeyHash.buckets(new Batch(comparable, rows), 0, fragments);
    }

    /// A date goes where the timestamp that equals it does.
    private static Vector midnights(Vector dates) {
        LongVector days = (LongVector) dates.flatten();
        long[] micros = new long[days.size()];
        Arrays.setAll(micros, row -> LongMath.saturatedMultiply(days.values()[row], IntervalVector.MICROS_PER_DAY));
        return new LongVector(micros, days.nulls());
    }
}
