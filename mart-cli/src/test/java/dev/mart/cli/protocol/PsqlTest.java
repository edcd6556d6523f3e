package dev.mart.cli.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.harness.Programs;
import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// The real psql, which brings libpq's own SCRAM and COPY.
class PsqlTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    @TempDir
    Path folder;

    @Test
    void loadsQueriesExportsAndPointsAtErrors() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "id,city\n1,Zürich\n2,\"Washington, D.C.\"\n");
        Files.writeString(folder.resolve("script.sql"), """
            CREATE DIMENSION TABLE shop (id integer PRIMARY KEY, city text);
            \\copy shop from 'in.csv' csv header
            COPY shop FROM STDIN;
            3\t\\N
            \\.
            SELECT town FROM shop;
            SELECT * FROM shop ORDER BY id;
            \\copy (select * from shop order by id) to 'out.csv' (format csv)
            """);
        ProcessBuilder psql = new ProcessBuilder(
                        Requirements.program("psql").toString(),
                        "-XAt",
                        "-f",
                        "script.sql",
                        CLUSTER.endpoint().toString())
                .directory(folder.toFile());
        psql.environment().put("PGPASSWORD", TestCluster.PASSWORD);
        assertThat(Programs.run(psql)).isEqualToIgnoringNewLines("""
            CREATE TABLE
            COPY 2
            COPY 1
            psql:script.sql:6: ERROR:  column "town" does not exist
            LINE 1: SELECT town FROM shop;
                           ^
            1|Zürich
            2|Washington, D.C.
            3|
            COPY 3
            """);
        assertThat(folder.resolve("out.csv")).content(UTF_8).isEqualTo("1,Zürich\n2,\"Washington, D.C.\"\n3,\n");
    }
}
