package dev.mart.server.pgwire;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.List;

/// Which values are text and which binary: no code means all text, and a single code serves for all.
record Formats(List<Integer> codes) {
    static final Formats TEXT = new Formats(List.of());

    static Formats read(MessageReader in) {
        List<Integer> codes = in.readList(in::readUnsignedShort);
        for (int code : codes) {
            if (code > 1) {
                throw SqlError.of(SqlState.INVALID_PARAMETER_VALUE, "unsupported format code: %d", code);
            }
        }
        return new Formats(codes);
    }

    boolean fits(int values) {
        return codes.size() <= 1 || codes.size() == values;
    }

    boolean isBinary(int index) {
        return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index) == 1;
    }
}
