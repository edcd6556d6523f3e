package dev.mart.cli.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import dev.mart.cli.client.Endpoint;
import java.io.IOException;
import java.util.List;

/// A connection to Mart and one to PostgreSQL, which are sent the same messages and must give the same answers.
final class BothServers implements AutoCloseable {
    private final RawClient mart;
    private final RawClient postgres;

    BothServers(Endpoint mart, Endpoint postgres) throws IOException {
        this.mart = RawClient.signedIn(mart);
        this.postgres = new RawClient(postgres);
        assertThat(this.postgres.signIn(postgres, "TimeZone", "UTC")).endsWith("Z I");
    }

    /// The last message must be the only one that leads to a ReadyForQuery.
    List<String> ask(byte[]... messages) throws IOException {
        List<String> expected = postgres.ask(messages);
        String sent = new String(Bytes.concat(messages), ISO_8859_1);
        assertThat(mart.ask(messages))
                .as(() -> Ascii.truncate(sent, 600, "...")
                        .replace("\r", "<CR>")
                        .replace("\n", "<LF>")
                        .replaceAll("\\p{Cntrl}", "."))
                .containsExactlyElementsOf(expected);
        return expected;
    }

    void run(String... queries) throws IOException {
        for (String sql : queries) {
            ask(RawClient.query(sql));
        }
    }

    @Override
    public void close() throws IOException {
        try (mart;
                postgres) {
            postgres.ask(RawClient.query("ROLLBACK"));
            postgres.ask(RawClient.query("DROP SCHEMA public CASCADE; CREATE SCHEMA public"));
        }
    }
}
