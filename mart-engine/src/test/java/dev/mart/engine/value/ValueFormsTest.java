package dev.mart.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.common.error.SqlError;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.TypeKind;
import dev.mart.common.type.Value;
import dev.mart.engine.testing.RandomBatches;
import dev.mart.engine.vector.FlatVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What SQL files cannot reach: binary forms, and bytes that are not text.
class ValueFormsTest {
    /// The bytes are those of PostgreSQL's `send` functions.
    @ParameterizedTest
    @CsvSource(textBlock = """
        DECIMAL,   0.00,                        0000000000000002
        DECIMAL,   -12345.678,                  0003000140000003000109291a7c
        DECIMAL,   0.00001,                     0001fffe0000000503e8
        DECIMAL,   100000000,                   00010002000000000001
        DECIMAL,   0.10,                        0001ffff0000000203e8
        REAL,      0.1,                         3dcccccd
        DATE,      1999-12-31,                  ffffffff
        TIMESTAMP, 2024-02-29 12:00:00,         0002b582c4781000
        INTERVAL,  -1 mons +2 days -00:00:03,   ffffffffffd2394000000002ffffffff
        """)
    void binaryFormsArePostgresOwn(TypeKind kind, String text, String hex) {
        SqlType type = SqlType.of(kind);
        assertThat(HexFormat.of().formatHex(binary(type, TextInput.parse(type, text))))
                .isEqualTo(hex);
        assertThat(TextOutput.format(
                        type, BinaryInput.parse(type, HexFormat.of().parseHex(hex))))
                .isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        TEXT,      6100,                 22021
        TEXT,      c328,                 22021
        TEXT,      e697,                 22021
        TEXT,      eda080,               22021
        TEXT,      c0af,                 22021
        INTEGER,   0001,                 22P03
        INTERVAL,  00,                   22P03
        DECIMAL,   00010000000000002710, 22P03
        DECIMAL,   0002000000000000,     22P03
        DECIMAL,   00000000c0000000,     0A000
        DATE,      7ffffffe,             22008
        TIMESTAMP, 7ffffffffffffffe,     22008
        TIME,      ffffffffffffffff,     22008
        """)
    void badBytesAreRefused(TypeKind kind, String hex, String state) {
        assertThatThrownBy(
                        () -> BinaryInput.parse(SqlType.of(kind), HexFormat.of().parseHex(hex)))
                .isInstanceOfSatisfying(
                        SqlError.class,
                        error -> assertThat(error.state().code()).isEqualTo(state));
    }

    @Test
    void valuesSurviveBothForms() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            List<Value> row =
                    new RandomBatches(random).batch(RandomBatches.TYPES, 1).row(0);
            for (int column = 0; column < row.size(); column++) {
                assertSurvives(RandomBatches.TYPES.get(column), row.get(column));
            }
            assertSurvives(SqlType.DOUBLE, Value.of(Double.longBitsToDouble(random.nextLong())));
            assertSurvives(SqlType.REAL, Value.of(Float.intBitsToFloat(random.nextInt())));
            assertSurvives(SqlType.DATE, Value.of(random.nextLong(DateTimes.FIRST_DATE, 4_000_000)));
            assertSurvives(SqlType.TIME, Value.of(random.nextLong(DateTimes.MICROS_PER_DAY)));
            assertSurvives(SqlType.TIMESTAMPTZ, Value.of(random.nextLong() >> 6));
        }
    }

    @Test
    void plainDecimalsBecomeTheNearestFloat() {
        Random random = new Random(2);
        for (int i = 0; i < 20_000; i++) {
            String text = BigDecimal.valueOf(random.nextLong() >> random.nextInt(Long.SIZE), random.nextInt(19))
                    .toPlainString();
            assertThat(TextInput.parse(SqlType.DOUBLE, text)).isEqualTo(Value.of(Double.parseDouble(text)));
            assertThat(TextInput.parse(SqlType.REAL, text)).isEqualTo(Value.of(Float.parseFloat(text)));
        }
    }

    private static void assertSurvives(SqlType type, Value value) {
        if (!value.equals(Value.NULL) && !(value instanceof Value.Float64(double number) && Double.isNaN(number))) {
            assertThat(TextInput.parse(type, TextOutput.format(type, value))).isEqualTo(value);
            assertThat(BinaryInput.parse(type, binary(type, value))).isEqualTo(value);
        }
    }

    private static byte[] binary(SqlType type, Value value) {
        ByteOutput out = new ByteOutput();
        BinaryOutput.of(type).write(FlatVector.of(type.layout(), List.of(value)), 0, out);
        return Arrays.copyOf(out.bytes(), out.size());
    }
}
