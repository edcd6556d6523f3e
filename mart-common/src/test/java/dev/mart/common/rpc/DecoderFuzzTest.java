package dev.mart.common.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.plan.Expression;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/// Damages the bytes of a message between nodes, and decodes them as a frame and then as a record.
class DecoderFuzzTest {
    private static final long SEED = 4242;
    private static final int ROUNDS = 3_000;

    private static final Expression MESSAGE = new Expression.Or(List.of(
            new Expression.IsNull(new Expression.ColumnRef(0, SqlType.TEXT)),
            new Expression.Constant(Value.TRUE, SqlType.BOOLEAN)));

    private enum Outcome {
        READ,
        INCOMPLETE,
        BAD_FRAME,
        BAD_RECORD
    }

    @Test
    void damageIsRefusedOrReadButNeverCrashes() {
        ByteBuf encoded = new Frame(Frame.Kind.REQUEST, 1, RecordCodec.encode(Expression.class, MESSAGE)).encode();
        byte[] intact = ByteBufUtil.getBytes(encoded);
        encoded.release();
        Random random = new Random(SEED);
        assertThat(decode(intact, random)).isEqualTo(Outcome.READ);

        Set<Outcome> outcomes = EnumSet.noneOf(Outcome.class);
        for (int round = 0; round < ROUNDS; round++) {
            byte[] input = intact.clone();
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                input[random.nextInt(input.length)] = (byte) random.nextInt(256);
            }
            outcomes.add(decode(input, random));
        }
        assertThat(outcomes).as("seed %d", SEED).containsOnly(Outcome.values());
    }

    private static Outcome decode(byte[] input, Random random) {
        EmbeddedChannel channel = new EmbeddedChannel(new FrameDecoder());
        try {
            int cut = random.nextInt(input.length);
            channel.writeInbound(Unpooled.copiedBuffer(input, 0, cut));
            channel.writeInbound(Unpooled.copiedBuffer(input, cut, input.length - cut));
            Frame frame = channel.readInbound();
            if (frame == null) {
                return Outcome.INCOMPLETE;
            }
            var _ = RecordCodec.decode(Expression.class, frame.pieces());
            return Outcome.READ;
        } catch (CorruptedFrameException e) {
            return Outcome.BAD_FRAME;
        } catch (SqlError e) {
            assertThat(e.state()).isEqualTo(SqlState.PROTOCOL_VIOLATION);
            return Outcome.BAD_RECORD;
        } finally {
            channel.finishAndReleaseAll();
        }
    }
}
