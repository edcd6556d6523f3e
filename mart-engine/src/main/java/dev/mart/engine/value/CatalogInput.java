package dev.mart.engine.value;

import com.google.common.primitives.Longs;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.TypeKind;

/// Reads the text of the scalar types that only the system tables have.
final class CatalogInput {
    private static final int MAX_NAME_BYTES = 63;

    private CatalogInput() {}

    /// A negative number stands for the OID that has the same 32 bits.
    static long readOid(byte[] utf8, int from, int to) {
        String text = InputText.decode(utf8, from, to);
        if (!InputText.trim(text).matches("[+-]?\\d+")) {
            throw InputText.invalid(TypeKind.OID, text);
        }
        Long number = Longs.tryParse(InputText.trim(text).replace("+", ""));
        if (number == null || number < Integer.MIN_VALUE || number >> Integer.SIZE > 0) {
            throw SqlError.of(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value \"%s\" is out of range for type oid", text);
        }
        return Integer.toUnsignedLong(number.intValue());
    }

    /// Where text ends once it is cut to fit a NAME or a CHAR.
    static int cut(byte[] utf8, int from, int to, TypeKind kind) {
        Utf8.validate(utf8, from, to);
        if (kind == TypeKind.CHAR && from < to && (utf8[from] < 0 || (utf8[from] == '\\' && to - from > 1))) {
            throw SqlError.unsupported("a \"char\" that is escaped or not ASCII");
        }
        int end = Math.min(to, from + (kind == TypeKind.CHAR ? 1 : MAX_NAME_BYTES));
        while (end < to && Utf8.isContinuation(utf8[end])) {
            end--;
        }
        return end;
    }
}
