package dev.mart.server.http;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import com.google.common.io.Files;
import com.google.common.io.Resources;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.URL;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.webjars.WebJarVersionLocator;

/// Serves the web console from the class path: our files under `/console`, and the WebJars' under `/lib`, without their
/// versions. They hold no data, so they need no password.
final class ConsoleFiles {
    private static final String OWN_FOLDER = "dev/mart/server/console/";

    /// No part of such a path can be `..`.
    private static final String FILE = "(?<file>\\w[\\w.-]*(?:/\\w[\\w.-]*){0,8})";

    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "svg", "image/svg+xml",
            "png", "image/png");

    /// Nothing inline, nothing from or to another origin, and no framing.
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    private final WebJarVersionLocator libraries = new WebJarVersionLocator();

    void addTo(Router router) {
        router.get("/").handler(http -> serve(http, () -> OWN_FOLDER + "index.html"));
        router.getWithRegex("/console/" + FILE).handler(http -> serve(http, () -> OWN_FOLDER + http.pathParam("file")));
        // A library's own pages are left out: they would run as ours.
        router.getWithRegex("/lib/(?<library>lit-html|ace-builds|chart\\.js)/" + FILE + "(?<!\\.html)")
                .handler(http -> serve(
                        http,
                        () -> libraries.fullPath(
                                requireNonNull(http.pathParam("library")), requireNonNull(http.pathParam("file")))));
    }

    private static void serve(RoutingContext http, Callable<@Nullable String> resource) {
        http.vertx()
                .executeBlocking(() -> read(resource.call()), false)
                .onFailure(http::fail)
                .onSuccess(file -> file.ifPresentOrElse(
                        found -> send(http, found), () -> http.fail(HttpResponseStatus.NOT_FOUND.code())));
    }

    private static Optional<ApiResponse> read(@Nullable String resource) throws IOException {
        if (resource == null) {
            return Optional.empty();
        }
        String type = TYPES.get(Files.getFileExtension(resource));
        URL url = ConsoleFiles.class.getClassLoader().getResource(resource);
        return type == null || url == null
                ? Optional.empty()
                : Optional.of(new ApiResponse(HttpResponseStatus.OK, type, Resources.toByteArray(url)));
    }

    private static void send(RoutingContext http, ApiResponse file) {
        String tag = "\"" + Hashing.farmHashFingerprint64().hashBytes(file.body()) + "\"";
        http.response()
                .putHeader("Content-Security-Policy", POLICY)
                .putHeader("X-Content-Type-Options", "nosniff")
                .putHeader("Referrer-Policy", "same-origin")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader(HttpHeaders.ETAG, tag);
        if (tag.equals(http.request().getHeader(HttpHeaders.IF_NONE_MATCH))) {
            http.response()
                    .setStatusCode(HttpResponseStatus.NOT_MODIFIED.code())
                    .end();
        } else {
            Exchange.send(http, file);
        }
    }
}
