package dev.mart.server.pgwire;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.common.error.SqlError;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.DecoderException;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/// Feeds the decoders damaged bytes, cut at random places.
class DecoderFuzzTest {
    private static final long SEED = 4242;
    private static final int ROUNDS = 5_000;

    /// Startup, Query, Parse, Bind, Describe, Execute, CopyData and Sync.
    private static final byte[] CONVERSATION = HexFormat.of().parseHex("""
        00000009 00030000 00
        51 00000006 3100
        50 0000000e 00 243100 0001 00000017
        42 00000015 00 00 0001 0001 0001 00000001 37 0001 0000
        44 00000006 50 00
        45 00000009 00 00000001
        64 00000007 310932
        53 00000004\
        """.replaceAll("\\s", ""));

    @Test
    void theUndamagedConversationIsReadHoweverItIsCut() {
        Random random = new Random(SEED);
        for (int round = 0; round < 100; round++) {
            assertThat(decode(CONVERSATION, random)).as("seed %d", SEED).matches("QPBDEd+S");
        }
    }

    @Test
    void damageIsRefusedOrReadButNeverCrashes() {
        Random random = new Random(SEED);
        Set<String> refusals = new HashSet<>();
        for (int round = 0; round < ROUNDS; round++) {
            byte[] input = CONVERSATION.clone();
            for (int left = random.nextInt(1, 4); left > 0; left--) {
                input[random.nextInt(input.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt(256) : random.nextInt(-1, 20));
            }
            try {
                decode(input, random);
            } catch (SqlError | MessageReader.Malformed e) {
                refusals.add(e.getMessage());
            } catch (DecoderException e) {
                assertThat(e.getCause()).as("round %d of seed %d", round, SEED).isInstanceOf(SqlError.class);
                refusals.add(e.getCause().getMessage());
            }
        }
        assertThat(refusals)
                .contains(
                        "invalid length of startup packet",
                        "invalid message length",
                        "message is longer than 64 MB",
                        "insufficient data left in message",
                        "invalid message format");
    }

    /// Gives the types of the requests.
    private static String decode(byte[] input, Random random) {
        FrameDecoder decoder = new FrameDecoder();
        decoder.signedIn();
        EmbeddedChannel channel = new EmbeddedChannel(decoder);
        StringBuilder types = new StringBuilder();
        try {
            for (int at = 0; at < input.length; ) {
                int count = random.nextInt(1, input.length - at + 1);
                channel.writeInbound(Unpooled.copiedBuffer(input, at, count));
                at += count;
            }
            for (Frame frame = channel.readInbound(); frame != null; frame = channel.readInbound()) {
                if (frame.type() != Frame.OPENING) {
                    var _ = Request.decode(frame);
                    types.append(frame.type());
                }
            }
            return types.toString();
        } finally {
            channel.finishAndReleaseAll();
        }
    }
}
