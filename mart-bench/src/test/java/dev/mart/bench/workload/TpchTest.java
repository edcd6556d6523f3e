package dev.mart.bench.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.mart.cli.client.Endpoint;
import dev.mart.cli.client.QueryResult;
import dev.mart.cli.harness.PlainSql;
import dev.mart.cli.harness.PostgresServer;
import dev.mart.cli.local.LocalCluster;
import dev.mart.node.NodeMemory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/// The 22 TPC-H queries on three workers give PostgreSQL's answers, to the last digit.
class TpchTest {
    /// The smallest round scale at which every query finds rows.
    private static final Workload TPCH = new TpchWorkload(0.02);
    private static final String PASSWORD = "tpch-password";

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> queries() throws IOException, SQLException, InterruptedException {
        assumeTrue(
                PostgresServer.findPrograms().isPresent() || "true".equals(System.getenv("CI")),
                "PostgreSQL's server is not installed");
        DataFiles files = new DataFiles(TPCH, folder.resolve("csv"));
        Map<String, QueryResult> expected = postgresAnswers(files);
        LocalCluster cluster = LocalCluster.start(
                LocalCluster.Options.onFreePorts(folder.resolve("mart"), 3, 2, PASSWORD, NodeMemory.ofHeap()));
        Endpoint mart = Endpoint.localMart(cluster.naming().sqlPort(), PASSWORD);
        try (Connection connection = mart.connect()) {
            files.load(connection, TPCH.schema());
        }
        return TPCH.queryNames().stream()
                .map(name -> dynamicTest(name, () -> {
                    try (Connection connection = mart.connect()) {
                        assertThat(answer(connection, name)).isEqualTo(expected.get(name));
                    }
                }))
                .onClose(cluster::close);
    }

    private static Map<String, QueryResult> postgresAnswers(DataFiles files) throws IOException, SQLException {
        try (PostgresServer server = PostgresServer.start();
                Connection postgres = server.endpoint().connect();
                Statement statement = postgres.createStatement()) {
            files.load(postgres, PlainSql.of(TPCH.schema()));
            // Without these PostgreSQL scans lineitem once for each row of a correlated subquery.
            statement.execute("CREATE INDEX ON lineitem (l_partkey); CREATE INDEX ON lineitem (l_orderkey); ANALYZE");
            Map<String, QueryResult> answers = new HashMap<>();
            for (String name : TPCH.queryNames()) {
                answers.put(name, answer(postgres, name));
                assertThat(answers.get(name).lines()).as(name).isNotEmpty().doesNotContain("NULL");
            }
            return answers;
        }
    }

    private static QueryResult answer(Connection connection, String name) throws SQLException {
        return QueryResult.of(connection, TPCH.query(name, new SplittableRandom(0)));
    }
}
