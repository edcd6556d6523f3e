package dev.mart.cli.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.mart.cli.testing.TestCluster;
import dev.mart.common.type.Layout;
import dev.mart.engine.spill.BatchCodec;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.Coding;
import dev.mart.engine.vector.DecimalVector;
import dev.mart.engine.vector.DictionaryVector;
import dev.mart.engine.vector.DoubleVector;
import dev.mart.engine.vector.LongVector;
import dev.mart.engine.vector.RangeVector;
import dev.mart.engine.vector.TextVector;
import dev.mart.engine.vector.Vector;
import dev.mart.server.copy.BatchFormat;
import java.io.ByteArrayInputStream;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.postgresql.PGConnection;

/// COPY's own format for `mart load`, from a client that does not keep to it.
class BatchFormatTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @Test
    void aValueThatItsColumnCannotHoldIsRefused() {
        assertThat(stateOf("smallint", frame(longs(32_768)))).isEqualTo("22P03");
        assertThat(stateOf("boolean", frame(longs(2)))).isEqualTo("22P03");
        assertThat(stateOf("date", frame(longs(Long.MAX_VALUE)))).isEqualTo("22P03");
        assertThat(stateOf("timestamp(0)", frame(longs(1)))).isEqualTo("22P03");
        assertThat(stateOf("text", frame(longs(1)))).isEqualTo("22P03");
        assertThat(stateOf("real", frame(new DoubleVector(new double[] {0.1}, null))))
                .isEqualTo("22P03");
        assertThat(stateOf("numeric(3,1)", frame(new DecimalVector(new long[] {1000}, 1, null))))
                .isEqualTo("22P03");
        assertThat(stateOf("numeric(3,1)", frame(new DecimalVector(new long[] {1}, 2, null))))
                .isEqualTo("22P03");
        assertThat(stateOf("varchar(1)", frame(text('a', 'b')))).isEqualTo("22001");
        assertThat(stateOf("text", frame(text('a', 0xC3)))).isEqualTo("22021");
        assertThat(stateOf("int", frame(text('a')))).isEqualTo("22P02");
        assertThat(stateOf("int NOT NULL", frame(new LongVector(new long[1], new boolean[] {true}))))
                .isEqualTo("23502");
    }

    @Test
    void codesAreCheckedAsTheirValuesAre() {
        assertThat(stateOf("smallint", frame(range(32_767, 0, 1)))).isEqualTo("22P03");
        assertThat(stateOf("timestamp(0)", frame(range(0, 0, 1, 1_000_000)))).isEqualTo("22P03");
        assertThat(stateOf("text", frame(range(0, 0)))).isEqualTo("22P03");
        assertThat(stateOf("bigint", frame(range(Long.MAX_VALUE, 0, 1)))).isEqualTo("22P04");
        assertThat(stateOf("int", frame(range(0, 0, -2)))).isEqualTo("22P04");
        assertThat(stateOf("int NOT NULL", frame(range(0, 0, Vector.NULL_ROW)))).isEqualTo("23502");
        assertThat(stateOf("varchar(1)", frame(new DictionaryVector(new int[2], text('a', 'b')))))
                .isEqualTo("22001");
        assertThat(stateOf("text", frame(new DictionaryVector(new int[2], text(0xC3)))))
                .isEqualTo("22021");
        assertThat(stateOf(
                        "text",
                        frame(new DictionaryVector(
                                new int[2], text(new int[DictionaryVector.MAX_SHARED_TEXT_BYTES + 1])))))
                .isEqualTo("22P04");
    }

    @Test
    void bytesThatAreNoBatchAreRefused() {
        byte[] good = frame(longs(1));
        assertThat(stateOf("int", Arrays.copyOf(good, good.length - 1))).isEqualTo("22P04");
        assertThat(stateOf("int", frame(longs(1), longs(2)))).isEqualTo("22P04");
        assertThat(stateOf("int", frame(longs(new long[BatchFormat.MAX_FRAME_VALUES + 1]))))
                .isEqualTo("22P04");
        assertThat(stateOf("int", "1\n2\n3\n".getBytes(UTF_8))).isEqualTo("54000");
    }

    private static String stateOf(String type, byte[] data) {
        CLUSTER.execute("DROP TABLE IF EXISTS t; CREATE TABLE t (v " + type + ")");
        return Assertions.assertThrows(
                        SQLException.class,
                        () -> CLUSTER.connection()
                                .unwrap(PGConnection.class)
                                .getCopyAPI()
                                .copyIn("COPY t FROM STDIN (FORMAT batches)", new ByteArrayInputStream(data)))
                .getSQLState();
    }

    private static byte[] frame(Vector... columns) {
        byte[] batch = BatchCodec.encode(new Batch(List.of(columns), columns[0].size()));
        return Bytes.concat(Ints.toByteArray(batch.length), batch);
    }

    private static LongVector longs(long... values) {
        return new LongVector(values, null);
    }

    /// Its coding claims that there is one value and no NULL, whatever the codes are.
    private static RangeVector range(long base, int... codes) {
        return new RangeVector(codes, new Coding.Distances(base, 1, Layout.LONG, 0, false));
    }

    private static TextVector text(int... bytes) {
        return new TextVector(Bytes.toArray(Ints.asList(bytes)), new int[1], new int[] {bytes.length}, null);
    }
}
