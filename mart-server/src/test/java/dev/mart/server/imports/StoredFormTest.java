package dev.mart.server.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mart.common.catalog.QualifiedName;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.rpc.ClusterSecret;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.catalog.StoredImport;
import dev.mart.server.catalog.Znodes;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Pins what docs/formats.md says of imports. A change here is a change of a stored format.
class StoredFormTest {
    @Test
    void anImportIsOneJsonObject() {
        StoredImport stored = new StoredImport(
                        "nightly",
                        "admin",
                        QualifiedName.inPublic("sale"),
                        Map.of("table", "orders"),
                        "v1:AAAA",
                        false,
                        9L,
                        List.of())
                .queueing(ImportRun.Cause.SCHEDULE, 1);
        stored = stored.with(stored.runs()
                .getFirst()
                .started(2)
                .ended(ImportRun.State.FAILED, 3, SqlError.of(SqlState.IO_ERROR, "no disk")));
        String json = """
            {"name":"nightly","owner":"admin","into":{"schema":"public","name":"sale"},"options":{"table":"orders"},\
            "sealedPassword":"v1:AAAA","paused":false,"nextRunAt":9,"runs":[{"id":1,"cause":"SCHEDULE","state":"FAILED",\
            "queuedAt":1,"startedAt":2,"endedAt":3,"rows":0,"watermark":null,\
            "failure":{"state":"IO_ERROR","message":"no disk","detail":null,"hint":null}}]}\
            """;
        assertThat(new String(Znodes.encode(stored), UTF_8)).isEqualTo(json);
        assertThat(Znodes.decode("", json.getBytes(UTF_8), StoredImport.class)).isEqualTo(stored);
    }

    @Test
    void progressIsOneJsonObject() {
        assertThat(new Progress(1, 2, 3, "id", "44").encode())
                .isEqualTo("{\"run\":1,\"startedAt\":2,\"rows\":3,\"column\":\"id\",\"watermark\":\"44\"}");
    }

    @Test
    void aPasswordOpensOnlyWithItsSecretAndItsUrl() {
        PasswordVault vault = new PasswordVault(new ClusterSecret("secret"));
        String sealed = "v1:02Oe5zYzRBtnoJ9faeiWvuC5mkgrrifAmWatmqMJeD8bKrBbWw==";
        assertThat(vault.open(sealed, "jdbc:x")).isEqualTo("pässword");
        assertThat(vault.seal("pässword", "jdbc:x")).isNotEqualTo(vault.seal("pässword", "jdbc:x"));
        assertThatThrownBy(() -> vault.open(sealed, "jdbc:y")).isInstanceOf(SqlError.class);
        assertThatThrownBy(() -> new PasswordVault(new ClusterSecret("other")).open(sealed, "jdbc:x"))
                .hasMessageContaining("another cluster secret");
    }
}
