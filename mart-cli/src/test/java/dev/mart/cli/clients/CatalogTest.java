package dev.mart.cli.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mart.cli.client.QueryResult;
import dev.mart.cli.testing.Requirements;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.postgresql.PGResultSetMetaData;

/// What psql and the JDBC driver learn from the system tables.
class CatalogTest extends SameSchema {
    private interface Question {
        ResultSet ask(DatabaseMetaData metadata) throws SQLException;
    }

    @Test
    void psqlDescribesRelationsAsPostgresDoes() throws IOException {
        for (String command : List.of(
                "\\d",
                "\\dt *.s[ah]*[ep]",
                "\\dt",
                "\\dv",
                "\\di",
                "\\df",
                "\\ds",
                "\\dp",
                "\\l mart",
                "\\d shop",
                "\\d+ sale",
                "\\d cities",
                "\\d other.*",
                "\\d sale_pkey",
                "\\dn (public|other)")) {
            assertSameOutput(psql(), "-X", "-c", command);
        }
    }

    @Test
    void psqlShowsWhatOnlyMartHas() throws IOException {
        CLUSTER.execute("CREATE DIMENSION TABLE region (id integer) SORT BY (id); INSERT INTO region VALUES (1)");
        assertThat(run(
                        CLUSTER.endpoint(),
                        psql(),
                        "-XA",
                        "-c",
                        "\\d+ region",
                        "-c",
                        "\\d+ cities",
                        "-c",
                        "\\du",
                        "-c",
                        "\\dn",
                        "-c",
                        "\\dt+ r*",
                        "-c",
                        "\\l+"))
                .contains(
                        "Options: dimension=true, sort_by=id",
                        "SELECT city, count(*) FROM shop GROUP BY city",
                        "admin|Superuser|{}",
                        "mart|admin")
                .containsPattern("region\\|table\\|admin\\|permanent\\|heap\\|[1-9]\\d* bytes");
    }

    @Test
    void jdbcMetadataIsPostgress() throws SQLException {
        String[] kinds = {"TABLE", "VIEW", "INDEX"};
        List<Question> questions = List.of(
                metadata -> metadata.getSchemas(null, "%u%"),
                metadata -> metadata.getTables(null, "public", "%", kinds),
                metadata -> metadata.getTables("mart", null, "All%", null),
                metadata -> metadata.getColumns(null, "public", "%", "%"),
                metadata -> metadata.getColumns(null, "other", null, null),
                metadata -> metadata.getPrimaryKeys(null, null, "sale"),
                metadata -> metadata.getBestRowIdentifier(null, "public", "sale", 0, false),
                metadata -> metadata.getImportedKeys(null, "public", "sale"),
                metadata -> metadata.getExportedKeys(null, "public", "shop"),
                metadata -> metadata.getProcedures(null, "public", "%"),
                metadata -> metadata.getFunctions(null, "public", "%"),
                metadata -> metadata.getUDTs(null, "public", "%", new int[] {Types.DISTINCT}),
                metadata -> metadata.getTablePrivileges(null, "public", "shop"));
        try (Connection mart = CLUSTER.connect();
                Connection postgres = postgres().connect()) {
            for (Question question : questions) {
                assertThat(lines(mart, question))
                        .as("question %d", questions.indexOf(question))
                        .isEqualTo(lines(postgres, question));
            }
            assertThat(lines(postgres, DatabaseMetaData::getTypeInfo))
                    .containsAll(lines(mart, DatabaseMetaData::getTypeInfo));
            assertThat(lines(mart, DatabaseMetaData::getTypeInfo)).anyMatch(line -> line.startsWith("timestamptz|"));
            assertThat(lines(mart, DatabaseMetaData::getCatalogs)).containsExactly("mart");
            assertThat(lines(mart, metadata -> metadata.getIndexInfo(null, "public", "sale", true, false)))
                    .containsExactly(
                            "mart|public|sale|f|NULL|sale_pkey|3|1|day|A|-1|0|NULL|NULL",
                            "mart|public|sale|f|NULL|sale_pkey|3|2|id|A|-1|0|NULL|NULL");
            assertThat(mart.getMetaData().getMaxTableNameLength()).isEqualTo(63);
            assertThat(mart.getMetaData().getDefaultTransactionIsolation())
                    .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
            assertThat(mart.getMetaData().getSQLKeywords()).contains("ilike");
        }
    }

    @Test
    void resultColumnsNameTheirTableAsInPostgres() throws SQLException {
        try (Connection mart = CLUSTER.connect();
                Connection postgres = postgres().connect()) {
            for (String sql : List.of(
                    "SELECT * FROM sale",
                    "SELECT s.city AS town, sale.amount, sale.id + 1 FROM sale LEFT JOIN shop s ON s.id = shop",
                    "SELECT * FROM sale JOIN cities ON true JOIN other.\"All Types\" t (x, y) ON x = id LIMIT 1",
                    "SELECT city, count(*), (SELECT max(day) FROM sale) FROM shop GROUP BY 1 ORDER BY 2",
                    "SELECT id FROM shop UNION SELECT shop FROM sale")) {
                assertThat(origins(mart, sql)).as(sql).isEqualTo(origins(postgres, sql));
            }
            mart.createStatement().execute("DECLARE towns CURSOR WITH HOLD FOR SELECT city AS town FROM shop");
            assertThat(origins(mart, "FETCH towns")).containsExactly("public.shop.city 0");
        }
    }

    /// Every table that Mart has of PostgreSQL's has all of its columns, since tools read them by name.
    @Test
    void systemTablesHavePostgressColumns() throws SQLException {
        String sql = """
            SELECT attrelid::regclass::text, string_agg(attname, ' ' ORDER BY attname)
            FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
            WHERE attnum > 0 AND relnamespace::regnamespace::text IN ('pg_catalog', 'information_schema') GROUP BY 1
            """;
        try (Connection postgres = postgres().connect()) {
            CLUSTER.assertQuery(sql)
                    .hasSizeGreaterThan(50)
                    .isSubsetOf(QueryResult.of(postgres, sql).lines());
        }
    }

    @Test
    void statementsLikeThoseOfOtherToolsGetPostgressAnswers() throws IOException {
        assertSameOutput(psql(), "-XA", "-v", "ON_ERROR_STOP=1", "-f", "src/test/resources/clients/other_tools.sql");
    }

    @Test
    void informationSchemaIsPostgress() throws SQLException {
        try (Connection mart = CLUSTER.connect();
                Connection postgres = postgres().connect()) {
            for (String sql : List.of(
                    "SELECT * FROM information_schema.schemata WHERE schema_name IN ('public', 'other') ORDER BY 2",
                    "SELECT * FROM information_schema.tables WHERE table_schema IN ('public', 'other') ORDER BY 3",
                    "SELECT * FROM information_schema.columns WHERE table_schema IN ('public', 'other') ORDER BY 3, 5",
                    "SELECT table_name, is_updatable FROM information_schema.views WHERE table_schema = 'public'",
                    "SELECT * FROM information_schema.table_constraints WHERE constraint_name LIKE 's%_pkey' ORDER BY"
                            + " 3",
                    "SELECT * FROM information_schema.referential_constraints",
                    "SELECT * FROM information_schema.key_column_usage WHERE table_schema = 'public' ORDER BY 3, 8",
                    "SELECT * FROM information_schema.constraint_column_usage WHERE table_schema = 'public' ORDER BY"
                            + " 7, 4")) {
                assertThat(QueryResult.of(mart, sql)).as(sql).isEqualTo(QueryResult.of(postgres, sql));
            }
        }
    }

    @Test
    void arraysTravelAsTextAndAsBinary() throws SQLException {
        CLUSTER.execute("INSERT INTO shop VALUES (1, 'a'), (2, 'b,c'), (3, 'NULL')");
        String sql =
                "SELECT array_agg(id ORDER BY id), array_agg(city ORDER BY id) FROM shop WHERE id = ANY (?) OR city ="
                        + " ANY (?) OR id = ANY (?)";
        try (Connection mart = CLUSTER.connect();
                PreparedStatement select = mart.prepareStatement(sql)) {
            // The driver asks for binary results from the sixth run on.
            for (int run = 0; run < 7; run++) {
                select.setObject(1, new long[] {1, 1L << 40});
                select.setArray(2, mart.createArrayOf("text", new String[] {"b,c", null}));
                select.setObject(3, new double[] {2.5});
                try (ResultSet rows = select.executeQuery()) {
                    assertThat(rows.next()).isTrue();
                    assertThat((Integer[]) rows.getArray(1).getArray()).containsExactly(1, 2);
                    assertThat((String[]) rows.getArray(2).getArray()).containsExactly("a", "b,c");
                }
            }
        }
    }

    @Test
    void aPreparedCatalogQuerySeesItsOwnTransaction() throws SQLException {
        try (Connection mart = CLUSTER.connect();
                Statement statement = mart.createStatement();
                PreparedStatement size =
                        mart.prepareStatement("SELECT reltuples FROM pg_class WHERE oid = to_regclass(?)")) {
            mart.setAutoCommit(false);
            size.setString(1, "Fresh");
            assertThat(QueryResult.read(size.executeQuery()).lines()).isEmpty();
            statement.execute("CREATE TABLE fresh (n integer)");
            assertThat(QueryResult.read(size.executeQuery()).lines()).containsExactly("0");
            assertThat(CLUSTER.query("SELECT to_regclass('fresh')")).containsExactly("NULL");
            mart.rollback();
            assertThat(QueryResult.read(size.executeQuery()).lines()).isEmpty();
        }
    }

    private static List<String> lines(Connection connection, Question question) throws SQLException {
        return QueryResult.read(question.ask(connection.getMetaData())).lines();
    }

    private static List<String> origins(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            ResultSetMetaData result = statement.executeQuery(sql).getMetaData();
            PGResultSetMetaData base = result.unwrap(PGResultSetMetaData.class);
            List<String> origins = new ArrayList<>();
            for (int i = 1; i <= result.getColumnCount(); i++) {
                origins.add("%s.%s.%s %d"
                        .formatted(
                                base.getBaseSchemaName(i),
                                result.getTableName(i),
                                base.getBaseColumnName(i),
                                result.isNullable(i)));
            }
            return origins;
        }
    }

    private static String psql() {
        return Requirements.program("psql").toString();
    }
}
