package dev.mart.engine.expression;

import dev.mart.common.type.Layout;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.Rows;
import dev.mart.engine.vector.Vector;
import dev.mart.engine.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Puts together the values that the branches of a CASE or COALESCE give for their own rows.
final class Branches {
    /// `values` has one for each position, or one for them all. Null positions stand for all rows.
    private record Branch(int @Nullable [] positions, FlatVector values) {
        int step() {
            return values.size() == 1 ? 0 : 1;
        }
    }

    private final Layout layout;
    private final int size;
    private final List<Branch> branches = new ArrayList<>();

    Branches(Layout layout, int size) {
        this.layout = layout;
        this.size = size;
    }

    /// Gives every row a value, which is one for them all or each its own. It comes before any [#put].
    void fill(Vector values) {
        branches.add(new Branch(null, values.flatten()));
    }

    /// `values` has one for each position, or one for them all. A later branch replaces an earlier one.
    void put(int[] positions, Vector values) {
        branches.add(new Branch(positions, values.flatten()));
    }

    void evaluate(Node branch, Selection rows, int[] positions) {
        if (positions.length > 0) {
            put(
                    positions,
                    branch instanceof Node.Literal(FlatVector value) ? value : branch.evaluate(rows.at(positions)));
        }
    }

    FlatVector merge() {
        if (layout == Layout.LONG) {
            return new LongVector(scatter(values -> ((LongVector) values).values()), nulls());
        }
        OptionalInt scale = layout == Layout.DECIMAL ? sharedScale() : OptionalInt.empty();
        return scale.isPresent()
                ? new DecimalVector(scatter(values -> ((DecimalVector) values).unscaled()), scale.getAsInt(), nulls())
                : mergeAnyValues();
    }

    /// The scale of the decimals, if all are compact and have the same.
    private OptionalInt sharedScale() {
        OptionalInt shared = OptionalInt.empty();
        for (Branch branch : branches) {
            if (!(branch.values() instanceof DecimalVector decimals)) {
                return OptionalInt.empty();
            }
            if (decimals.size() > 1 || !decimals.isNull(0)) {
                if (shared.isPresent() && shared.getAsInt() != decimals.scale()) {
                    return OptionalInt.empty();
                }
                shared = OptionalInt.of(decimals.scale());
            }
        }
        return shared;
    }

    private long[] scatter(Function<FlatVector, long[]> numbersOf) {
        long[] merged = new long[size];
        for (Branch branch : branches) {
            long[] numbers = numbersOf.apply(branch.values());
            int[] positions = branch.positions();
            int step = branch.step();
            if (positions != null) {
                for (int i = 0; i < positions.length; i++) {
                    merged[positions[i]] = numbers[i * step];
                }
            } else if (step == 1) {
                System.arraycopy(numbers, 0, merged, 0, size);
            } else if (numbers[0] != 0) {
                Arrays.fill(merged, numbers[0]);
            }
        }
        return merged;
    }

    private boolean @Nullable [] nulls() {
        if (branches.stream().allMatch(branch -> branch.values().nulls() == null)) {
            return null;
        }
        boolean[] merged = new boolean[size];
        for (Branch branch : branches) {
            boolean[] nulls = branch.values().nulls();
            int[] positions = branch.positions();
            int step = branch.step();
            if (positions != null) {
                for (int i = 0; i < positions.length; i++) {
                    merged[positions[i]] = nulls != null && nulls[i * step];
                }
            } else if (nulls != null && step == 1) {
                System.arraycopy(nulls, 0, merged, 0, size);
            } else if (nulls != null) {
                Arrays.fill(merged, nulls[0]);
            }
        }
        return merged;
    }

    private FlatVector mergeAnyValues() {
        int[] codes = new int[size];
        VectorBuilder values = VectorBuilder.of(layout, size);
        for (Branch branch : branches) {
            int[] positions = branch.positions() != null ? branch.positions() : Rows.range(0, size);
            int first = values.size();
            int step = branch.step();
            for (int i = 0; i < positions.length; i++) {
                codes[positions[i]] = first + i * step;
            }
            values.appendAll(branch.values());
        }
        return values.view().select(codes, size);
    }
}
