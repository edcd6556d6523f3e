package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// Reads and writes arrays in PostgreSQL's binary form. All its numbers have 32 bits: the dimensions, whether there
/// is a NULL, the elements' OID, each dimension's length and lower bound, and each element's length before its bytes.
final class ArrayBinary {
    private static final int NULL_LENGTH = -1;

    private ArrayBinary() {}

    static void write(TypeKind element, ArrayValue array, ByteOutput out) {
        FlatVector values = FlatVector.of(element.layout(), array.elements());
        out.writeInt(values.size() == 0 ? 0 : 1);
        out.writeInt(array.elements().contains(Value.NULL) ? 1 : 0);
        out.writeInt(PgType.of(element).oid());
        if (values.size() > 0) {
            out.writeInt(values.size());
            out.writeInt(array.lowerBound());
        }
        BinaryOutput output = BinaryOutput.of(SqlType.of(element));
        ByteOutput one = new ByteOutput();
        for (int i = 0; i < values.size(); i++) {
            if (values.isNull(i)) {
                out.writeInt(NULL_LENGTH);
            } else {
                one.clear();
                output.write(values, i, one);
                out.writeInt(one.size());
                out.write(one.bytes(), 0, one.size());
            }
        }
    }

    static ArrayValue read(TypeKind element, ByteBuffer in) {
        int dimensions = next(in);
        if (dimensions > 1) {
            throw manyDimensions();
        }
        int flags = next(in);
        require(dimensions >= 0 && (flags == 0 || flags == 1));
        if (next(in) != PgType.of(element).oid()) {
            throw SqlError.of(SqlState.DATATYPE_MISMATCH, "binary data is not an array of %s", element.sqlName());
        }
        int length = dimensions == 0 ? 0 : next(in);
        int lowerBound = dimensions == 0 ? 1 : next(in);
        require(length >= 0 && (long) lowerBound + length <= Integer.MAX_VALUE);
        List<Value> elements = new ArrayList<>();
        while (elements.size() < length) {
            int size = next(in);
            require(size >= NULL_LENGTH && size <= in.remaining());
            if (size == NULL_LENGTH) {
                elements.add(Value.NULL);
            } else {
                byte[] bytes = new byte[size];
                in.get(bytes);
                elements.add(BinaryInput.parse(SqlType.of(element), bytes));
            }
        }
        require(!in.hasRemaining());
        return new ArrayValue(lowerBound, elements);
    }

    static SqlError manyDimensions() {
        return SqlError.unsupported("an array of more than one dimension");
    }

    private static int next(ByteBuffer in) {
        require(in.remaining() >= Integer.BYTES);
        return in.getInt();
    }

    private static void require(boolean wellFormed) {
        if (!wellFormed) {
            throw SqlError.of(SqlState.INVALID_BINARY_REPRESENTATION, "incorrect binary data format");
        }
    }
}
