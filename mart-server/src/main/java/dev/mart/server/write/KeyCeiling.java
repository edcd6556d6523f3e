package dev.mart.server.write;

import dev.mart.common.catalog.Part;
import dev.mart.common.catalog.Table;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.LongVector;
import java.util.EnumSet;
import java.util.Set;

/// A bound on the first column of a primary key, if that is an integer. Keys that keep rising above it, as a source's
/// ids do, are new without being looked up.
final class KeyCeiling {
    private static final Set<TypeKind> INTEGERS = EnumSet.of(TypeKind.SMALLINT, TypeKind.INTEGER, TypeKind.BIGINT);

    /// No key is above it.
    private long ceiling = Long.MIN_VALUE;

    KeyCeiling(Table table) {
        int ordinal = table.definition().primaryKey().getFirst();
        int block = table.definition().storage().block(ordinal);
        if (!INTEGERS.contains(table.definition().columns().get(ordinal).type().kind())) {
            ceiling = Long.MAX_VALUE;
        }
        for (Part part : table.rowParts()) {
            // Statistics are doubles, which may have rounded a large key down.
            ceiling = Math.max(
                    ceiling,
                    block < part.statistics().size()
                            ? (long) Math.nextUp(part.statistics().get(block).max())
                            : Long.MAX_VALUE);
        }
    }

    /// Takes note of the keys, and returns whether each is above all before it.
    boolean raise(Batch keys) {
        if (ceiling == Long.MAX_VALUE) {
            return false;
        }
        boolean rising = true;
        for (long key : ((LongVector) keys.column(0).flatten()).values()) {
            rising &= key > ceiling;
            ceiling = Math.max(ceiling, key);
        }
        return rising;
    }
}
