package dev.mart.cli.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mart.cli.testing.TestCluster;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UploadTest {
    @RegisterExtension
    static final TestCluster CLUSTER = TestCluster.ofWorkers(1);

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final String LARGE = "id;price\n" + "1000000;1,50\n".repeat(200_000);

    private static String basic(String password) {
        return "Basic " + Base64.getEncoder().encodeToString(("admin:" + password).getBytes(UTF_8));
    }

    private static JsonNode post(int status, String path, String body, String password) throws Exception {
        URI uri = URI.create("http://127.0.0.1:" + CLUSTER.nodes().naming().httpPort() + "/api/v1/tables/" + path);
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(uri)
                        .header("Authorization", basic(password))
                        .timeout(Duration.ofMinutes(1))
                        .POST(HttpRequest.BodyPublishers.ofString(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return new ObjectMapper().readTree(response.body());
    }

    private static JsonNode post(int status, String path, String body) throws Exception {
        return post(status, path, body, TestCluster.PASSWORD);
    }

    @Test
    void aLargeFileLoadsOnce() throws Exception {
        JsonNode first = post(200, "t/load?fragment-by=id", LARGE);
        assertThat(first.path("ddl").asText()).contains("price numeric(18,2)", "FRAGMENT BY (id)");
        assertThat(first.path("rows").asLong()).isEqualTo(200_000);
        assertThat(post(200, "t/load", LARGE).path("skipped").asBoolean()).isTrue();
        CLUSTER.assertQuery("SELECT sum(price) FROM t").containsExactly("300000.00");
    }

    @Test
    void aPreviewChangesNothing() throws Exception {
        JsonNode preview = post(
                200,
                "t/preview?dimension=true&type=n=int%3Bzip=varchar(5)",
                "Zip,Order date,N,s\n007,31.01.2024,,a\\b\n");
        assertThat(preview.path("ddl").asText())
                .startsWith("CREATE DIMENSION TABLE t")
                .contains("n integer", "zip character varying(5)");
        assertThat(preview.at("/columns/1"))
                .hasToString("{\"name\":\"order_date\",\"header\":\"Order date\",\"type\":\"date\"}");
        assertThat(preview.path("rows")).hasToString("[[\"007\",\"2024-01-31\",null,\"a\\\\b\"]]");
        CLUSTER.assertFails("42P01", "SELECT * FROM t");
    }

    @Test
    void badRowsFailTheUploadOrAreListed() throws Exception {
        CLUSTER.execute("CREATE TABLE t (n int)");
        assertThat(post(400, "t/load?filename=a.csv", "n\n1\nx\n")
                        .path("detail")
                        .asText())
                .startsWith("a.csv, line 3");
        assertThat(post(400, "t/load?rejects=true", "n\n1\n" + "x\n".repeat(1001))
                        .path("hint")
                        .asText())
                .contains("more bad rows");
        assertThat(post(200, "t/load?rejects=true", "n\n1\nx\n")
                        .at("/rejects/0/line")
                        .asInt())
                .isEqualTo(3);
        assertThat(CLUSTER.queryLong("SELECT count(*) FROM t")).isOne();
    }

    @Test
    void refusalsReachAClientThatIsStillSending() throws Exception {
        post(401, "t/load", LARGE, "wrong");
        assertThat(post(400, "t/load?dimensions=true", LARGE).path("detail").asText())
                .contains("dimensions");
        assertThat(post(400, "t/load", "").path("detail").asText()).contains("is empty");
    }

    @Test
    void anUploadThatIsCutOffLoadsNothingAndFreesItsPlace() throws Exception {
        CLUSTER.execute("CREATE TABLE t (n int)");
        List<Socket> stalled = new ArrayList<>();
        for (int upload = 0; upload < 4; upload++) {
            stalled.add(new Socket(
                    InetAddress.getLoopbackAddress(), CLUSTER.nodes().naming().httpPort()));
            stalled.getLast()
                    .getOutputStream()
                    .write(("POST /api/v1/tables/t/load HTTP/1.1\r\nHost: x\r\nContent-Length: 100\r\nAuthorization: "
                                    + basic(TestCluster.PASSWORD) + "\r\n\r\nn\n1\n")
                            .getBytes(UTF_8));
        }
        await().pollDelay(Duration.ofMillis(500)).untilAsserted(() -> post(503, "t/preview", "n\n2\n"));
        for (Socket socket : stalled) {
            socket.close();
        }
        await().untilAsserted(() -> post(200, "t/load", "n\n2\n"));
        CLUSTER.assertQuery("SELECT n FROM t").containsExactly("2");
    }
}
