package dev.mart.engine.function;

import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Nulls;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The arguments of a call for `rows` rows. A constant is a vector of one row; some argument has all the rows.
public record Arguments(List<FlatVector> vectors, int rows) {
    public FlatVector get(int index) {
        return vectors.get(index);
    }

    /// What to AND a row number with to find its place in the argument: 0 for a constant, else all ones.
    public int mask(int index) {
        return get(index).size() == rows ? -1 : 0;
    }

    /// The rows in which any argument is NULL, or `null` if there are none.
    public boolean @Nullable [] nulls() {
        boolean[] nulls = null;
        for (FlatVector vector : vectors) {
            if (vector.size() == rows) {
                nulls = Nulls.union(nulls, vector.nulls());
            } else if (vector.isNull(0)) {
                return Nulls.select(vector.nulls(), new int[rows], rows);
            }
        }
        return nulls;
    }
}
