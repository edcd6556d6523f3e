package dev.mart.engine.key;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Stored rows depend on these answers. They were worked out from docs/formats.md, apart from the code.
class FragmentingTest {
    @Test
    void theHashIsPinned() {
        assertThat(fragment(SqlType.BIGINT, Value.of(42))).isEqualTo(777587);
        assertThat(fragment(SqlType.SMALLINT, Value.of(-7))).isEqualTo(442849);
        assertThat(fragment(SqlType.NUMERIC, decimal("1.25"))).isEqualTo(388097);
        assertThat(fragment(SqlType.NUMERIC, decimal("1e30"))).isEqualTo(84475);
        assertThat(fragment(SqlType.DOUBLE, Value.of(1.5))).isEqualTo(880043);
        assertThat(fragment(SqlType.TEXT, Value.of("Zürich Flughafen!"))).isEqualTo(319772);
        assertThat(fragment(SqlType.TEXT, Value.NULL)).isEqualTo(43003);
        assertThat(fragment(SqlType.DATE, Value.of(3))).isEqualTo(922250);
        assertThat(fragment(SqlType.INTERVAL, new Value.Interval(1, 1, 5))).isEqualTo(819050);
        assertThat(fragment(List.of(SqlType.INTEGER, SqlType.TEXT), List.of(Value.of(42), Value.of("a"))))
                .isEqualTo(687119);
    }

    @Test
    void equalValuesOfOneFamilyShareAFragment() {
        assertThat(fragment(SqlType.NUMERIC, decimal("42.000"))).isEqualTo(fragment(SqlType.INTEGER, Value.of(42)));
        assertThat(fragment(SqlType.NUMERIC, decimal("4200." + "0".repeat(30))))
                .isEqualTo(fragment(SqlType.INTEGER, Value.of(4200)));
        assertThat(fragment(SqlType.NUMERIC, decimal("0.00"))).isEqualTo(fragment(SqlType.INTEGER, Value.of(0)));
        assertThat(fragment(SqlType.REAL, Value.of(-0.0))).isEqualTo(fragment(SqlType.DOUBLE, Value.of(0.0)));
        assertThat(fragment(SqlType.DOUBLE, Value.of(Double.longBitsToDouble(-1))))
                .isEqualTo(fragment(SqlType.DOUBLE, Value.of(Double.NaN)));
        assertThat(fragment(SqlType.DATE, Value.of(-2)))
                .isEqualTo(fragment(SqlType.TIMESTAMP, Value.of(-172_800_000_000L)));
    }

    private static Value decimal(String digits) {
        return Value.of(new BigDecimal(digits));
    }

    private static int fragment(SqlType type, Value value) {
        return fragment(List.of(type), List.of(value));
    }

    private static int fragment(List<SqlType> types, List<Value> key) {
        List<Vector> columns = IntStream.range(0, key.size())
                .<Vector>mapToObj(i -> FlatVector.of(types.get(i).layout(), List.of(key.get(i))))
                .toList();
        return Fragmenting.fragmentsOf(columns, types, 1, 1 << 20)[0];
    }
}
