package dev.mart.cli.protocol;

import dev.mart.cli.harness.PostgresServer;
import dev.mart.cli.testing.Requirements;
import dev.mart.cli.testing.TestCluster;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/// For tests that hold Mart against a real PostgreSQL.
abstract class ConformanceSuite {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static PostgresServer postgres;

    BothServers both;

    @BeforeAll
    static void startPostgres() throws IOException {
        Requirements.postgresServer();
        postgres = PostgresServer.start();
    }

    @AfterAll
    static void stopPostgres() {
        if (postgres != null) {
            postgres.close();
            postgres = null;
        }
    }

    @BeforeEach
    void connect() throws IOException {
        both = new BothServers(CLUSTER.endpoint(), postgres.endpoint());
    }

    @AfterEach
    void disconnect() throws IOException {
        both.close();
    }
}
