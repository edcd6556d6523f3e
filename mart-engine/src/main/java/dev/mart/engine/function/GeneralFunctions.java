package dev.mart.engine.function;

import static dev.mart.common.type.TypeKind.BOOLEAN;
import static dev.mart.common.type.TypeKind.INTEGER;
import static dev.mart.common.type.TypeKind.TEXT;
import static dev.mart.engine.function.Overload.Trait.ANY_AS_TEXT;
import static dev.mart.engine.function.Overload.Trait.LENIENT;
import static dev.mart.engine.function.Overload.Trait.SAFE;
import static dev.mart.engine.function.Overload.Trait.VARIADIC;

import dev.mart.common.type.TypeKind;
import dev.mart.engine.vector.DecimalBuilder;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DoubleBuilder;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.LongBuilder;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.TextBuilder;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.ValueOrder;
import dev.mart.engine.vector.VectorBuilder;

/// Functions that take any type, and those that describe the server.
final class GeneralFunctions {
    private GeneralFunctions() {}

    static void register(Registry registry) {
        for (TypeKind kind : TypeKind.values()) {
            registry.define("greatest", kind)
                    .with(VARIADIC, LENIENT, SAFE)
                    .appends(kind, (row, into) -> appendExtreme(row, 1, into));
            registry.define("least", kind)
                    .with(VARIADIC, LENIENT, SAFE)
                    .appends(kind, (row, into) -> appendExtreme(row, -1, into));
        }
        registry.define("num_nulls", TEXT)
                .with(VARIADIC, ANY_AS_TEXT, LENIENT, SAFE)
                .appends(INTEGER, (Row row, LongBuilder into) -> into.appendLong(nulls(row)));
        registry.define("num_nonnulls", TEXT)
                .with(VARIADIC, ANY_AS_TEXT, LENIENT, SAFE)
                .appends(INTEGER, (Row row, LongBuilder into) -> into.appendLong(row.count() - nulls(row)));
        registry.define("boolout", BOOLEAN)
                .with(SAFE)
                .writes((row, out) -> out.writeByte(row.int64(0) != 0 ? 't' : 'f'));
        registry.define("version").with(SAFE).texts(_ -> "PostgreSQL 15.0 (Mart), 64-bit");
        registry.define("pg_client_encoding getdatabaseencoding").with(SAFE).texts(_ -> "UTF8");
    }

    private static void appendExtreme(Row row, int sign, VectorBuilder into) {
        int best = 0;
        for (int i = 1; i < row.count(); i++) {
            if (row.isNull(best)
                    || (!row.isNull(i)
                            && sign
                                            * Integer.signum(ValueOrder.compare(
                                                    row.vector(i), row.at(i), row.vector(best), row.at(best)))
                                    > 0)) {
                best = i;
            }
        }
        if (row.isNull(best)) {
            into.appendNull();
            return;
        }
        int at = row.at(best);
        switch (row.vector(best)) {
            case LongVector longs -> ((LongBuilder) into).appendLong(longs.values()[at]);
            case DoubleVector doubles -> ((DoubleBuilder) into).appendDouble(doubles.values()[at]);
            case DecimalVector compact ->
                ((DecimalBuilder) into).appendUnscaled(compact.unscaled()[at], compact.scale());
            case TextVector texts ->
                TextLimits.append(texts.bytes(), texts.starts()[at], texts.ends()[at], (TextBuilder) into);
            case FlatVector other -> into.append(other.valueAt(at));
        }
    }

    private static int nulls(Row row) {
        int nulls = 0;
        for (int i = 0; i < row.count(); i++) {
            nulls += row.isNull(i) ? 1 : 0;
        }
        return nulls;
    }
}
