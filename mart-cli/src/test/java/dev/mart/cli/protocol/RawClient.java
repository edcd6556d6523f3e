package dev.mart.cli.protocol;

import static com.ongres.scram.common.ScramMechanism.SCRAM_SHA_256;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import com.ongres.scram.common.ScramFunctions;
import com.ongres.scram.common.StringPreparation;
import dev.mart.cli.client.Endpoint;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/// Speaks the protocol one message at a time, and gives each answer as a line that can be compared.
final class RawClient implements AutoCloseable {
    static final int PROTOCOL_3 = 3 << 16;
    static final String CLOSED = "closed";

    private static final int TIMEOUT_MILLIS = 30_000;

    private final Socket socket;
    private final DataInputStream in;
    private int processId;
    private int cancelKey;

    RawClient(Endpoint server) throws IOException {
        socket = new Socket(server.host(), server.port());
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(TIMEOUT_MILLIS);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    }

    static RawClient signedIn(Endpoint server) throws IOException {
        RawClient client = new RawClient(server);
        assertThat(client.signIn(server)).endsWith("Z I");
        return client;
    }

    /// Gives the answers up to the first ReadyForQuery.
    List<String> signIn(Endpoint server, String... parameters) throws IOException {
        send(opening(PROTOCOL_3, "user", server.user(), "database", server.database(), List.of(parameters), ""));
        in.mark(1 << 16);
        if (in.readByte() != 'R' || ByteBuffer.wrap(readBody()).getInt() == 0) {
            in.reset();
            return readUntilReady();
        }
        String first = "n=,r=nonce";
        send(message('p', "SCRAM-SHA-256", first.length() + 3, bytes("n,," + first)));
        in.readByte();
        String challenge = new String(readBody(), UTF_8).substring(Integer.BYTES);
        Map<String, String> parts = Splitter.on(',')
                .withKeyValueSeparator(Splitter.on('=').limit(2))
                .split(challenge);
        byte[] clientKey = ScramFunctions.clientKey(
                SCRAM_SHA_256,
                ScramFunctions.saltedPassword(
                        SCRAM_SHA_256,
                        StringPreparation.POSTGRESQL_PREPARATION,
                        server.password().toCharArray(),
                        Base64.getDecoder().decode(parts.get("s")),
                        Integer.parseInt(parts.get("i"))));
        String last = "c=biws,r=" + parts.get("r");
        byte[] signature = ScramFunctions.clientSignature(
                SCRAM_SHA_256,
                ScramFunctions.storedKey(SCRAM_SHA_256, clientKey),
                first + "," + challenge + "," + last);
        send(message(
                'p',
                bytes(last + ",p="
                        + Base64.getEncoder().encodeToString(ScramFunctions.clientProof(clientKey, signature)))));
        return readUntilReady();
    }

    /// A message whose fields are written by their Java types; a String ends with a zero byte.
    static byte[] message(char type, Object... fields) {
        return Bytes.concat(new byte[] {(byte) type}, opening(fields));
    }

    /// A message with no type.
    static byte[] opening(Object... fields) {
        byte[] body = encode(Arrays.asList(fields));
        return Bytes.concat(Ints.toByteArray(body.length + Integer.BYTES), body);
    }

    static byte[] encode(Object field) {
        return switch (field) {
            case String text -> bytes(text + "\0");
            case Character letter -> bytes(letter.toString());
            case Short number -> Shorts.toByteArray(number);
            case Integer number -> Ints.toByteArray(number);
            case List<?> list ->
                Bytes.concat(list.stream().map(RawClient::encode).toArray(byte[][]::new));
            default -> (byte[]) field;
        };
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static byte[] query(String sql) {
        return message('Q', sql);
    }

    static byte[] parse(String statement, String sql, Integer... types) {
        return message('P', statement, sql, (short) types.length, List.of(types));
    }

    /// With text parameters and results.
    static byte[] bind(String portal, String statement, String... values) {
        return message(
                'B',
                portal,
                statement,
                (short) 0,
                (short) values.length,
                Arrays.stream(values)
                        .map(value -> List.of(bytes(value).length, bytes(value)))
                        .toList(),
                (short) 0);
    }

    static byte[] execute(String portal, int maxRows) {
        return message('E', portal, maxRows);
    }

    static byte[] sync() {
        return message('S');
    }

    void send(byte[]... messages) throws IOException {
        socket.getOutputStream().write(Bytes.concat(messages));
    }

    /// Sends the messages, and gives the answers up to the next ReadyForQuery.
    List<String> ask(byte[]... messages) throws IOException {
        send(messages);
        return readUntilReady();
    }

    List<String> readUntilReady() throws IOException {
        List<String> answers = new ArrayList<>();
        do {
            answers.add(read());
        } while (!answers.getLast().startsWith("Z") && !answers.getLast().equals(CLOSED));
        return answers;
    }

    int readByte() throws IOException {
        return in.read();
    }

    String read() throws IOException {
        int type = in.read();
        if (type < 0) {
            return CLOSED;
        }
        ByteBuffer body = ByteBuffer.wrap(readBody());
        String content = switch (type) {
            case 'E', 'N' -> report(body);
            case 'T' -> columns(body);
            case 'D' -> values(body);
            case 'K' -> {
                processId = body.getInt();
                cancelKey = body.getInt();
                yield "";
            }
            case 'S' -> string(body) + "=" + string(body);
            case 'C' -> string(body);
            case 'Z', 'd' -> new String(body.array(), ISO_8859_1);
            default -> HexFormat.of().formatHex(body.array());
        };
        return (char) type + (content.isEmpty() ? "" : " " + content);
    }

    /// Asks, on another connection, that this one's statement be cancelled.
    void cancel(Endpoint server, int keyError) throws IOException {
        try (RawClient other = new RawClient(server)) {
            assertThat(other.ask(opening(80877102, processId, cancelKey + keyError)))
                    .containsExactly(CLOSED);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private byte[] readBody() throws IOException {
        return in.readNBytes(in.readInt() - Integer.BYTES);
    }

    /// The severity, the code and the message, and the context if it is COPY's.
    private static String report(ByteBuffer body) {
        List<String> fields = new ArrayList<>();
        for (byte code = body.get(); code != 0; code = body.get()) {
            String value = string(body);
            if (code == 'V' || code == 'C' || code == 'M' || (code == 'W' && value.startsWith("COPY"))) {
                fields.add(value);
            }
        }
        return String.join(" ", fields);
    }

    /// Each column's name, type, size, modifier and format.
    private static String columns(ByteBuffer body) {
        List<String> columns = new ArrayList<>();
        for (int left = body.getShort(); left > 0; left--) {
            String name = string(body);
            body.position(body.position() + Integer.BYTES + Short.BYTES);
            columns.add(
                    name + ":" + body.getInt() + ":" + body.getShort() + ":" + body.getInt() + ":" + body.getShort());
        }
        return String.join(" ", columns);
    }

    private static String values(ByteBuffer body) {
        List<String> values = new ArrayList<>();
        for (int left = body.getShort(); left > 0; left--) {
            int length = body.getInt();
            byte[] value = new byte[Math.max(length, 0)];
            body.get(value);
            values.add(length < 0 ? "(null)" : new String(value, ISO_8859_1));
        }
        return String.join("|", values);
    }

    private static String string(ByteBuffer body) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (byte next = body.get(); next != 0; next = body.get()) {
            text.write(next);
        }
        return text.toString(UTF_8);
    }
}
