package dev.mart.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.net.HostAndPort;
import com.google.common.net.UrlEscapers;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/// Calls a naming node's REST API. A refusal becomes an [IOException] with the server's own words.
public final class AdminClient {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

    /// A worker, as far as commands need to know it.
    ///
    /// @param sentBytes what it has sent to other nodes since it started
    public record Node(
            String id,
            String address,
            String state,
            boolean live,
            int fragments,
            int targetFragments,
            long storedBytes,
            long sentBytes,

            String problem) {
        /// Whether it has its share of the data, and no move to or from it is left.
        public boolean isSettled() {
            return live && state.equals("active") && fragments == targetFragments;
        }
    }

    /// What a backup holds, and how much of that had to be copied.
    public record Copied(long catalogVersion, int tables, long rows, long copiedBytes) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%,d tables and %,d rows, as of catalog version %d; %,.1f MB were copied.",
                    tables,
                    rows,
                    catalogVersion,
                    copiedBytes / 1e6);
        }
    }

    private final HttpClient http;
    private final String root;
    private final String authorization;

    public AdminClient(ClientSettings settings) {
        Endpoint sql = settings.sql();
        HttpClient.Builder client =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
        settings.authority().map(TrustedCertificates::from).ifPresent(client::sslContext);
        http = client.build();
        root = (settings.https() ? "https://" : "http://") + HostAndPort.fromParts(sql.host(), settings.httpPort());
        authorization =
                "Basic " + Base64.getEncoder().encodeToString((sql.user() + ":" + sql.password()).getBytes(UTF_8));
    }

    public List<Node> nodes() throws IOException {
        return send(request("nodes").timeout(ANSWER_TIMEOUT))
                .valueStream()
                .map(AdminClient::node)
                .toList();
    }

    /// The bytes that the running workers have sent to other nodes since they started.
    public long sentBytes() throws IOException {
        return nodes().stream().mapToLong(Node::sentBytes).sum();
    }

    public Node add(String address) throws IOException {
        return node(send(post("nodes", Map.of("address", address)).timeout(ANSWER_TIMEOUT)));
    }

    /// Begins to move a worker's data to the others. It leaves the cluster when that is done.
    public Node remove(String idOrAddress) throws IOException {
        return node(send(request("nodes/" + UrlEscapers.urlPathSegmentEscaper().escape(idOrAddress))
                .DELETE()
                .timeout(ANSWER_TIMEOUT)));
    }

    public Copied backup(Path folder) throws IOException {
        return copied(send(post("backup", Map.of("folder", folder.toString()))));
    }

    public Copied restore(Path folder) throws IOException {
        return copied(send(post("restore", Map.of("folder", folder.toString()))));
    }

    private static Node node(JsonNode json) {
        return new Node(
                json.path("id").asText(),
                json.path("address").asText(),
                json.path("state").asText().toLowerCase(Locale.ROOT),
                json.path("live").asBoolean(),
                json.path("fragments").asInt(),
                json.path("targetFragments").asInt(),
                json.at("/status/storedBytes").asLong(),
                json.at("/status/sentBytes").asLong(),
                json.path("problem").asText(""));
    }

    private static Copied copied(JsonNode json) {
        return new Copied(
                json.path("catalogVersion").asLong(),
                json.path("tables").asInt(),
                json.path("rows").asLong(),
                json.path("copiedBytes").asLong());
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(root + "/api/v1/" + path)).header("Authorization", authorization);
    }

    private HttpRequest.Builder post(String path, Map<String, String> body) throws IOException {
        return request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
    }

    private JsonNode send(HttpRequest.Builder request) throws IOException {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            JsonNode body = JSON.readTree(response.body());
            if (response.statusCode() >= HttpURLConnection.HTTP_BAD_REQUEST) {
                String problem = body.path("detail").asText(root + " answered with status " + response.statusCode());
                throw new IOException(Stream.of(
                                problem,
                                body.path("explanation").asText(""),
                                body.path("hint").asText(""))
                        .filter(line -> !line.isEmpty())
                        .collect(joining("\n")));
            }
            return body;
        } catch (ConnectException e) {
            throw new IOException(
                    "no server answers at %s. Run \"mart start\", or set PGHOST and MART_HTTP_PORT.".formatted(root),
                    e);
        } catch (SSLException e) {
            throw new IOException(
                    "no secure connection to %s: %s\nSet PGSSLROOTCERT to a copy of the naming node's tls/authority.pem, or PGSSLMODE to disable if it has no TLS."
                            .formatted(root, e.getMessage()),
                    e);
        } catch (JsonProcessingException e) {
            throw new IOException("the server at " + root + " is not a Mart naming node", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while calling " + root);
        }
    }
}
