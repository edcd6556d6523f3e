package dev.mart.cli.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.testing.Requirements;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Clients in other languages. Each script prints what it learns, which must be the same from both servers.
class LibrariesIT extends SameSchema {
    private static final Path SCRIPTS = Path.of("src/test/resources/clients");

    @ParameterizedTest
    @CsvSource({"with_psycopg.py, psycopg", "with_sqlalchemy.py, 'sqlalchemy, psycopg2, pandas'"})
    void python(String script, String modules) throws IOException {
        Path python = Requirements.programThatRuns("python3", "-c", "import " + modules);
        assertSameOutput(python.toString(), SCRIPTS.resolve(script).toString());
    }

    @Test
    void nodePostgres() throws IOException {
        Path node = Requirements.programThatRuns("node", "-e", "require('pg')");
        assertSameOutput(node.toString(), SCRIPTS.resolve("with_node.js").toString());
    }

    @ParameterizedTest
    @ValueSource(strings = {"simple", "extended", "prepared"})
    void pgbench(String protocol) throws IOException {
        String script = SCRIPTS.resolve("pgbench.sql").toString();
        assertThat(run(
                        CLUSTER.endpoint(),
                        Requirements.program("pgbench").toString(),
                        "-n",
                        "-c2",
                        "-t5",
                        "-M" + protocol,
                        "-f",
                        script))
                .contains("actually processed: 10/10");
        CLUSTER.assertQuery("SELECT count(*) FROM other.\"All Types\" WHERE a BETWEEN 1 AND 9")
                .containsExactly("10");
    }

    @Test
    void odbc() throws IOException {
        Path shell =
                Requirements.programThatRuns("sh", "-c", "command -v isql && odbcinst -q -d -n 'PostgreSQL Unicode'");
        assertSameOutput(shell.toString(), SCRIPTS.resolve("with_odbc.sh").toString());
    }
}
