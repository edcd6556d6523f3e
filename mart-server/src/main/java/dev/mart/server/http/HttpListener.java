package dev.mart.server.http;

import com.google.common.base.Throwables;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;

/// Serves `GET /health`, which needs no password: 200 while SQL can be served, else 503.
public final class HttpListener implements AutoCloseable {
    private static final int IDLE_TIMEOUT_SECONDS = 60;

    private final Vertx vertx;
    private final int port;

    private HttpListener(Vertx vertx, int port) {
        this.vertx = vertx;
        this.port = port;
    }

    /// `ready` is asked on the event loop, so it must not block.
    public static HttpListener start(String host, int port, BooleanSupplier ready) throws IOException {
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
        Router router = Router.router(vertx);
        router.get("/health").handler(request -> health(request, ready.getAsBoolean()));
        try {
            int boundPort = vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(IDLE_TIMEOUT_SECONDS))
                    .requestHandler(router)
                    .listen(port, host)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
            return new HttpListener(vertx, boundPort);
        } catch (CompletionException e) {
            vertx.close().await();
            throw new IOException(Throwables.getRootCause(e).getMessage(), e);
        }
    }

    private static void health(RoutingContext request, boolean ready) {
        request.response()
                .setStatusCode(ready ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
                .end(ready ? "{\"status\":\"ready\"}\n" : "{\"status\":\"unavailable\"}\n");
    }

    public int port() {
        return port;
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
