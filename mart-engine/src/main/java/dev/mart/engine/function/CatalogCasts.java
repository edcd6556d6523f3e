package dev.mart.engine.function;

import static com.google.common.base.Preconditions.checkArgument;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.plan.Expression.Cast;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.engine.value.ArrayValue;
import dev.mart.engine.value.Reference;
import dev.mart.engine.vector.FlatVector;
import java.util.List;
import java.util.stream.IntStream;

/// The casts to and from the kinds that no table holds. The binder makes references itself, as that takes the catalog.
final class CatalogCasts {
    private CatalogCasts() {}

    static boolean isImplicit(TypeKind from, TypeKind to) {
        if (from.isArray() && to.isArray()) {
            return from == to
                    || (!to.isVector()
                            && (from.isVector()
                                    ? from.element() == to.element()
                                    : Coercions.isImplicit(from.element(), to.element())));
        }
        if (from.isString()) {
            return from == to
                    || to == TypeKind.REGCLASS
                    || to == TypeKind.TEXT
                    || (to.isString() && from != TypeKind.CHAR && to != TypeKind.CHAR);
        }
        return from == to
                || (to == TypeKind.OID && (from.isInteger() || from.isReference()))
                || (to.isReference() && (from.isInteger() || from == TypeKind.OID));
    }

    static boolean allows(TypeKind from, TypeKind to, Coercions.Context context) {
        if (isImplicit(from, to) || context == Coercions.Context.IMPLICIT) {
            return isImplicit(from, to);
        }
        if (from.isArray() && to.isArray()) {
            return !to.isVector() && Coercions.allows(from.element(), to.element(), context);
        }
        boolean oid = from == TypeKind.OID || from.isReference();
        return (to.isString() && (to != TypeKind.CHAR || from.isString()))
                || (oid && (to == TypeKind.INTEGER || to == TypeKind.BIGINT))
                || (context == Coercions.Context.EXPLICIT && from.isString() && from != TypeKind.CHAR);
    }

    static Kernel kernel(Cast cast) {
        TypeKind from = cast.operand().type().kind();
        TypeKind to = cast.type().kind();
        if (from.isArray() && to.isArray()) {
            return elementwise(from.element(), to.element(), cast.explicit());
        }
        if (to.isReference()) {
            checkArgument(from == TypeKind.OID, "%s needs the catalog", cast);
            return RowKernels.appending(
                    to, RowKernels.texts(row -> Reference.unnamed(row.int64(0)).encode()));
        }
        return RowKernels.longs(to, row -> {
            long number = from.isReference() ? Reference.decode(row.text(0)).oid() : row.int64(0);
            if (from == TypeKind.BIGINT && number >> Integer.SIZE != 0) {
                throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "OID out of range");
            }
            return to == TypeKind.INTEGER ? (int) number : Integer.toUnsignedLong((int) number);
        });
    }

    private static Kernel elementwise(TypeKind from, TypeKind to, boolean explicit) {
        Kernel each = from == to
                ? arguments -> arguments.get(0)
                : Casts.kernel(new Cast(new Expression.ColumnRef(0, SqlType.of(from)), SqlType.of(to), explicit));
        return RowKernels.appending(TypeKind.TEXT, RowKernels.texts(row -> {
            ArrayValue array = ArrayValue.decode(from, row.text(0));
            int length = array.elements().size();
            FlatVector cast =
                    each.apply(new Arguments(List.of(FlatVector.of(from.layout(), array.elements())), length));
            return new ArrayValue(
                            array.lowerBound(),
                            IntStream.range(0, length).mapToObj(cast::valueAt).toList())
                    .encode(to);
        }));
    }
}
