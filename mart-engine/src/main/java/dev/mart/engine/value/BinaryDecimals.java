package dev.mart.engine.value;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;

/// The binary form of `numeric`. It is all 16-bit words: the count of digits, the weight of the first, the sign, the
/// scale, and then the digits, in base 10,000.
final class BinaryDecimals {
    private static final int GROUP = 4;
    private static final int BASE = 10_000;
    private static final int HEADER_BYTES = 8;
    private static final int NEGATIVE = 0x4000;
    private static final int FIRST_NOT_FINITE = 0xC000;

    private BinaryDecimals() {}

    static void write(BigDecimal value, ByteOutput out) {
        BigDecimal stripped = value.abs().stripTrailingZeros();
        int fractionGroups = Math.ceilDiv(stripped.scale(), GROUP);
        String digits = value.signum() == 0
                ? ""
                : stripped.setScale(fractionGroups * GROUP).unscaledValue().toString();
        int groups = Math.ceilDiv(digits.length(), GROUP);
        out.writeShort(groups);
        out.writeShort(groups == 0 ? 0 : groups - fractionGroups - 1);
        out.writeShort(value.signum() < 0 ? NEGATIVE : 0);
        out.writeShort(value.scale());
        for (int end = digits.length() - (groups - 1) * GROUP; end <= digits.length(); end += GROUP) {
            out.writeShort(Integer.parseInt(digits, Math.max(end - GROUP, 0), end, 10));
        }
    }

    static BigDecimal read(ByteBuffer in) {
        require(in.remaining() >= HEADER_BYTES, "length");
        int groups = in.getChar();
        int weight = in.getShort();
        int sign = in.getChar();
        int scale = in.getChar();
        if (sign >= FIRST_NOT_FINITE) {
            throw Decimals.notFinite();
        }
        require(sign == 0 || sign == NEGATIVE, "sign");
        require(scale <= Decimals.MAX_SCALE, "scale");
        require(in.remaining() == groups * Short.BYTES, "length");
        BigInteger digits = BigInteger.ZERO;
        while (in.hasRemaining()) {
            int group = in.getChar();
            require(group < BASE, "digit");
            digits = digits.multiply(BigInteger.valueOf(BASE)).add(BigInteger.valueOf(group));
        }
        return new BigDecimal(sign == 0 ? digits : digits.negate(), (groups - weight - 1) * GROUP)
                .setScale(scale, RoundingMode.DOWN);
    }

    private static void require(boolean valid, String part) {
        if (!valid) {
            throw SqlError.of(SqlState.INVALID_BINARY_REPRESENTATION, "invalid %s in external \"numeric\" value", part);
        }
    }
}
