package dev.mart.common.rpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.message.Failure;
import dev.mart.common.message.Peer;
import dev.mart.common.message.Reply;
import dev.mart.common.message.Request;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RpcTest {
    private static final String HOST = "127.0.0.1";
    private static final ClusterSecret SECRET = new ClusterSecret("right");
    private static final Duration SHORT_SILENCE = Duration.ofMillis(400);

    private record Call(Request<?> request, CompletableFuture<Reply> answer) {}

    private final UUID id = UUID.randomUUID();
    private final BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
    private final Network network = new Network(SECRET);

    @AutoClose
    private final RpcServer server = listen(new Network(SECRET), 0);

    @AutoClose
    private final RpcClient client = new RpcClient(network);

    private final Peer peer = new Peer(id, HOST, server.port());

    @Test
    void callsArriveInOrderAndMayBeAnsweredInAnother() throws Exception {
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);
        var first = client.call(peer, new Request.ShareMatches(id, 1, large));
        var second = client.call(peer, new Request.ShareMatches(id, 2, new byte[0]));

        Call slow = calls.take();
        calls.take().answer().complete(new Reply.Matches(null));
        assertThat(second.get().bitmap()).isNull();
        assertThat(first).isNotDone();
        slow.answer().complete(new Reply.Matches(((Request.ShareMatches) slow.request()).bitmap()));

        assertThat(Arrays.equals(first.get().bitmap(), large)).isTrue();
        assertThat(network.sentBytes()).isBetween((long) large.length, large.length + 300L);
        assertThat(network.receivedBytes()).isBetween((long) large.length, large.length + 300L);
    }

    @Test
    void anErrorKeepsItsFields() throws Exception {
        var reply = client.call(peer, new Request.GetStatus());
        calls.take()
                .answer()
                .completeExceptionally(SqlError.of(SqlState.DISK_FULL, "100%% full")
                        .detail("why")
                        .hint("what to do"));

        assertThat(Failure.of(failureOf(reply)))
                .isEqualTo(new Failure(SqlState.DISK_FULL, "100% full", "why", "what to do", null));
    }

    @Test
    void aWrongSecretIsRefusedBeforeAnyRequestIsSeen() {
        try (RpcClient stranger = new RpcClient(new Network(new ClusterSecret("wrong")))) {
            SqlError error = failureOf(stranger.call(peer, new Request.GetStatus()));

            assertThat(error.state()).isEqualTo(SqlState.INVALID_AUTHORIZATION_SPECIFICATION);
            assertThat(error).hasMessageEndingWith("it has a different cluster secret");
            assertThat(calls).isEmpty();
        }
    }

    @Test
    void overTlsOnlyAHolderOfTheSecretWhoEncryptsIsAnswered() throws Exception {
        try (RpcServer secure = listen(encrypting(SECRET), 0);
                RpcClient member = new RpcClient(encrypting(new ClusterSecret("right")));
                RpcClient stranger = new RpcClient(encrypting(new ClusterSecret("wrong")));
                RpcClient plain = new RpcClient(new Network(SECRET, SHORT_SILENCE))) {
            Peer there = new Peer(id, HOST, secure.port());
            assertThat(failureOf(stranger.call(there, new Request.GetStatus())))
                    .hasMessageEndingWith("it has a different cluster secret");
            assertThat(failureOf(plain.call(there, new Request.GetStatus())).state())
                    .isEqualTo(SqlState.CONNECTION_FAILURE);
            assertThat(calls).isEmpty();

            var reply = member.call(there, new Request.ShareMatches(id, 1, new byte[1 << 20]));
            calls.take().answer().complete(new Reply.Matches(new byte[] {7}));
            assertThat(reply.get().bitmap()).containsExactly(7);
        }
    }

    @Test
    void aProofHoldsOnlyForItsOwnTlsSession() {
        Handshake answering = new Handshake(SECRET, () -> new byte[] {1});
        Frame relayed = new Handshake(SECRET, () -> new byte[] {2}).prove(answering.challenge());
        assertThatThrownBy(() -> answering.welcome(relayed, id)).hasMessageContaining("different cluster secret");
    }

    @Test
    void byDefaultAllButLoopbackIsEncrypted() {
        assertThat(List.of("10.0.0.1", "0.0.0.0", "2001:db8::1", "zookeeper"))
                .allMatch(TlsOptions.DEFAULT.mode()::covers);
        assertThat(List.of("127.0.0.1", "::1", "localhost")).noneMatch(TlsOptions.DEFAULT.mode()::covers);
    }

    private static Network encrypting(ClusterSecret secret) {
        return new Network(secret, Network.DEFAULT_SILENCE_LIMIT, TlsOptions.Mode.ALWAYS);
    }

    @Test
    void aServerThatCannotProveTheSecretIsSentNoRequest() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var reply = client.call(new Peer(id, HOST, listener.getLocalPort()), new Request.GetStatus());
            try (Socket socket = listener.accept()) {
                write(socket, new Handshake(SECRET, () -> new byte[0]).challenge());
                assertThat(read(socket).kind()).isEqualTo(Frame.Kind.PROOF);
                write(socket, Frame.of(Frame.Kind.WELCOME, id.toString().getBytes(UTF_8), new byte[32]));

                assertThat(failureOf(reply).state()).isEqualTo(SqlState.INVALID_AUTHORIZATION_SPECIFICATION);
                assertThat(socket.getInputStream().readAllBytes()).isEmpty();
            }
        }
    }

    @Test
    void aProofIsGoodForOnlyOneConnection() throws IOException {
        try (Socket first = connect();
                Socket second = connect()) {
            Frame proof = new Handshake(SECRET, () -> new byte[0]).prove(read(first));
            assertThat(read(second).kind()).isEqualTo(Frame.Kind.CHALLENGE);
            write(first, proof);
            write(second, proof);

            assertThat(read(first).kind()).isEqualTo(Frame.Kind.WELCOME);
            assertThat(read(second).kind()).isEqualTo(Frame.Kind.REFUSAL);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "474554202f20485454502f312e310d0a", // An HTTP request.
                "0100000000000000000000000100001000", // A piece of 4 KB, which is too large before the handshake.
                "0100000000000000007fffffff", // Too many pieces.
                "01000000000000000000000001ffffffff", // A negative length.
                "05000000000000000100000000" // A request before the handshake.
            })
    void aMalformedFrameClosesOnlyItsOwnConnection(String hex) throws IOException {
        try (Socket socket = connect()) {
            socket.getOutputStream().write(HexFormat.of().parseHex(hex));
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThan(Frame.MAX_HANDSHAKE_BYTES);
        }
        assertThat(calls).isEmpty();
        assertThat(Calls.await(client.identify(HOST, server.port()))).isEqualTo(peer);
    }

    @Test
    void aMalformedRequestAfterTheHandshakeClosesTheConnection() throws IOException {
        try (Socket socket = connect()) {
            write(socket, new Handshake(SECRET, () -> new byte[0]).prove(read(socket)));
            write(socket, new Frame(Frame.Kind.REQUEST, 1, List.of(new byte[] {1, 2, 3})));
            assertThat(socket.getInputStream().readAllBytes()).hasSizeLessThan(Frame.MAX_HANDSHAKE_BYTES);
        }
        assertThat(calls).isEmpty();
    }

    @Test
    void aMessageThatIsTooLargeIsRefusedAndTheConnectionLives() throws Exception {
        var huge = new Request.Deliver(id, 0, 0, 0, Collections.nCopies(600, new byte[1 << 20]), true);
        assertThat(failureOf(client.call(peer, huge)).state()).isEqualTo(SqlState.PROGRAM_LIMIT_EXCEEDED);

        var _ = client.call(peer, new Request.GetStatus());
        assertThat(calls.take().request()).isEqualTo(new Request.GetStatus());
    }

    @Test
    void aClosedConnectionFailsTheCallCancelsItsAnswerAndIsOpenedAgain() throws Exception {
        var reply = client.callWithoutTimeout(peer, new Request.GetStatus());
        Call call = calls.take();
        server.close();

        assertThat(failureOf(reply).state()).isEqualTo(SqlState.CONNECTION_FAILURE);
        assertThatThrownBy(() -> call.answer().get()).isInstanceOf(CancellationException.class);
        assertThat(failureOf(client.call(peer, new Request.GetStatus()))).hasMessageContaining(peer.address());

        try (RpcServer _ = listen(new Network(SECRET), peer.port())) {
            var again = client.call(peer, new Request.StopQuery(id));
            calls.take().answer().complete(Reply.DONE);
            assertThat(again.get()).isEqualTo(Reply.DONE);
        }
    }

    @Test
    void anotherNodeAtTheAddressIsNotCalled() {
        assertThat(failureOf(client.call(new Peer(UUID.randomUUID(), HOST, server.port()), new Request.GetStatus())))
                .hasMessageContaining("node " + id + " answers there");
        assertThat(calls).isEmpty();
    }

    @Test
    void aCallTimesOut() {
        assertThat(failureOf(client.call(peer, new Request.GetStatus(), Duration.ofMillis(20))))
                .hasMessageContaining("did not answer in time");
    }

    @Test
    void aSilentPeerIsGivenUpButASlowOneIsNot() throws Exception {
        try (RpcClient impatient = new RpcClient(new Network(SECRET, SHORT_SILENCE));
                RpcServer slow = listen(new Network(SECRET, SHORT_SILENCE), 0);
                ServerSocket silent = new ServerSocket(0, 2, InetAddress.getLoopbackAddress())) {
            var reply = impatient.call(new Peer(id, HOST, slow.port()), new Request.StopQuery(id));
            Call call = calls.take();
            // Twice, so that the slow call outlasts the limit with room to spare.
            for (int i = 0; i < 2; i++) {
                assertThat(failureOf(impatient.identify(HOST, silent.getLocalPort())))
                        .hasMessageContaining("silent");
            }
            call.answer().complete(Reply.DONE);
            assertThat(reply.get()).isEqualTo(Reply.DONE);
        }
    }

    private RpcServer listen(Network network, int port) {
        return new RpcServer(network, new InetSocketAddress(InetAddress.getLoopbackAddress(), port), id, request -> {
            Call call = new Call(request, new CompletableFuture<>());
            calls.add(call);
            return call.answer();
        });
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port());
        // Less than the silence limit, so that a connection which is closed only for its silence fails the test.
        socket.setSoTimeout(5_000);
        return socket;
    }

    private static void write(Socket socket, Frame frame) throws IOException {
        ByteBuf bytes = frame.encode();
        socket.getOutputStream().write(ByteBufUtil.getBytes(bytes));
        bytes.release();
    }

    /// Feeds the decoder a byte at a time, which is the hardest way for a frame to arrive.
    private static Frame read(Socket socket) throws IOException {
        EmbeddedChannel decoder = new EmbeddedChannel(new FrameDecoder());
        while (decoder.inboundMessages().isEmpty()) {
            decoder.writeInbound(
                    Unpooled.wrappedBuffer(new byte[] {new DataInputStream(socket.getInputStream()).readByte()}));
        }
        return decoder.readInbound();
    }

    private static SqlError failureOf(Future<?> call) {
        return assertThrows(SqlError.class, () -> Calls.await(call));
    }
}
