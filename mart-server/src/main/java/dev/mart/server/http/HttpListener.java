package dev.mart.server.http;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import com.google.common.util.concurrent.MoreExecutors;
import dev.mart.server.auth.ClientTls;
import dev.mart.server.auth.Passwords;
import dev.mart.server.cluster.Database;
import dev.mart.server.session.Sessions;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.ssl.OptionalSslHandler;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// Serves `/health` and the console's files, which need no password, and the routes that do.
public final class HttpListener implements AutoCloseable {

    private static final int MAX_REQUESTS = 64;

    private final Vertx vertx = Vertx.vertx(new VertxOptions()
            .setEventLoopPoolSize(1)
            .setFileSystemOptions(
                    new FileSystemOptions().setClassPathResolvingEnabled(false).setFileCachingEnabled(false)));
    private final ExecutorService threads = new ThreadPoolExecutor(
            0, MAX_REQUESTS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), Sessions.threads("http-"));
    private final HttpConnections connections = new HttpConnections(vertx);
    private final Metrics metrics;
    private final List<Route> routes;
    private final int port;

    public HttpListener(
            InetSocketAddress address,
            ClientTls tls,
            Database database,
            Sessions sessions,
            Passwords passwords,
            Path uploads)
            throws IOException {
        metrics = new Metrics(database, sessions);
        SignIns signIns = new SignIns(passwords);
        routes = ImmutableList.<Route>builder()
                .addAll(new ClusterRoutes(database).routes())
                .addAll(signIns.routes())
                .addAll(new LoadRoutes(sessions, uploads).routes())
                .addAll(new RelationRoutes(database).routes())
                .addAll(new QueryRoutes(sessions.activity()).routes())
                .addAll(new ImportRoutes(sessions.imports()).routes())
                .addAll(new SettingRoutes(sessions.settings()).routes())
                .add(new Route(HttpMethod.POST, Route.API + "/sql", request -> SqlCall.answer(sessions, request))
                        .openTo(Clearance.USER))
                .add(new Route(HttpMethod.GET, Route.API + "/openapi.yaml", _ -> description()).openTo(Clearance.USER))
                .add(new Route(HttpMethod.GET, "/metrics", _ -> metrics.scrape()).openTo(Clearance.MONITOR))
                .build();
        try {
            port = vertx.createHttpServer(new HttpServerOptions()
                            .setHttp2ClearTextEnabled(false)
                            .setHandle100ContinueAutomatically(true)
                            .setTcpKeepAlive(true))
                    .connectionHandler(connection -> {
                        offerTls(connection, tls);
                        connections.admit(connection);
                    })
                    .requestHandler(router(database, tls, signIns))
                    .listen(address.getPort(), address.getHostString())
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join()
                    .actualPort();
        } catch (CompletionException e) {
            close();
            throw new IOException(
                    "cannot listen for HTTP on " + address.getHostString() + ":" + address.getPort() + ": "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }

    public int port() {
        return port;
    }

    /// Each route that needs a password, as in `GET /api/v1/nodes/{node}`.
    public List<String> operations() {
        return routes.stream().map(route -> route.method() + " " + route.path()).toList();
    }

    /// Vert.x serves a port either with TLS or without. Netty tells the two apart by a connection's first bytes.
    private static void offerTls(HttpConnection connection, ClientTls tls) {
        tls.offered()
                .ifPresent(context ->
                        ((ConnectionBase) connection).channel().pipeline().addFirst(new OptionalSslHandler(context)));
    }

    private static void requireTlsIfDue(RoutingContext http, ClientTls tls) {
        ConnectionBase connection = (ConnectionBase) http.request().connection();
        if (connection.isSsl()
                || !tls.isRequiredOf(((InetSocketAddress) connection.channel().remoteAddress()).getAddress())) {
            http.next();
        } else {
            Exchange.send(
                    http,
                    new Problem(
                                    HttpResponseStatus.FORBIDDEN,
                                    "this server takes only encrypted requests from your host; use https")
                            .response());
        }
    }

    private Router router(Database database, ClientTls tls, SignIns signIns) {
        Router router = Router.router(vertx);
        router.route().handler(http -> {
            http.addEndHandler(_ -> connections.idle(http.request().connection()));
            http.next();
        });
        router.get("/health").handler(http -> Exchange.send(http, health(database)));
        router.route().handler(http -> requireTlsIfDue(http, tls));
        new ConsoleFiles().addTo(router);
        for (Route route : routes) {
            router.route(route.method(), route.path().replaceAll("\\{(\\w+)}", ":$1"))
                    .handler(http -> {
                        // Decoded here, where the router turns a malformed query string into a 400.
                        var _ = http.queryParams();
                        new Exchange(http, route, signIns, threads)
                                .start(() -> connections.busy(http.request().connection()));
                    });
        }
        Map.of(
                        HttpResponseStatus.BAD_REQUEST, "the request is malformed",
                        HttpResponseStatus.NOT_FOUND,
                                "there is no such path; " + Route.API + "/openapi.yaml lists them",
                        HttpResponseStatus.METHOD_NOT_ALLOWED, "this path does not take that method")
                .forEach((status, detail) -> router.errorHandler(
                        status.code(), http -> Exchange.send(http, new Problem(status, detail).response())));
        return router;
    }

    private static ApiResponse health(Database database) {
        return database.isReady()
                ? ApiResponse.ok(Map.of("status", "ready"))
                : ApiResponse.json(
                        HttpResponseStatus.SERVICE_UNAVAILABLE,
                        Map.of("status", database.isLeader() ? "degraded" : "standby"));
    }

    private static ApiResponse description() {
        try {
            return new ApiResponse(
                    HttpResponseStatus.OK,
                    "application/yaml",
                    Resources.toByteArray(Resources.getResource(HttpListener.class, "openapi.yaml")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Closing a connection cancels the SQL that it runs.
    @Override
    public void close() {
        vertx.close().await();
        MoreExecutors.shutdownAndAwaitTermination(threads, Duration.ofSeconds(10));
        metrics.close();
    }
}
