package dev.mart.server.http;

import com.google.common.base.Strings;
import dev.mart.common.catalog.Rights;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/// Serves one request: reads its body on the event loop, then checks the password and runs its route on another thread.
final class Exchange {
    private static final int MAX_BODY_BYTES = 1 << 20;

    private final RoutingContext http;
    private final Route route;
    private final SignIns signIns;
    private final Executor threads;
    private final Buffer body = Buffer.buffer();
    private final Cancellation abandoned = new Cancellation();
    private final Upload upload;

    Exchange(RoutingContext http, Route route, SignIns signIns, Executor threads) {
        this.http = http;
        this.route = route;
        this.signIns = signIns;
        this.threads = threads;
        upload = new Upload(http.request(), http.vertx().getOrCreateContext(), abandoned);
    }

    static void send(RoutingContext http, ApiResponse response) {
        if (response.status().equals(HttpResponseStatus.UNAUTHORIZED)) {
            http.response().putHeader("WWW-Authenticate", "Basic realm=\"Mart\", charset=\"UTF-8\"");
        }
        http.response()
                .setStatusCode(response.status().code())
                .putHeader(HttpHeaders.CONTENT_TYPE, response.contentType())
                .end(Buffer.buffer(response.body()));
    }

    /// Runs `onReceived` once the whole request has arrived, or an upload's headers.
    void start(Runnable onReceived) {
        http.addEndHandler(
                _ -> abandoned.cancel(SqlError.of(SqlState.CONNECTION_FAILURE, "connection to client lost")));
        if (route.takesUploads()) {
            upload.hold();
            http.addEndHandler(_ -> upload.discardRest());
            onReceived.run();
            dispatch();
            return;
        }
        http.request()
                .handler(this::receive)
                .endHandler(_ -> {
                    onReceived.run();
                    dispatch();
                })
                .resume();
    }

    private void receive(Buffer piece) {
        if (body.length() + piece.length() <= MAX_BODY_BYTES) {
            body.appendBuffer(piece);
        } else {
            http.request()
                    .handler(_ -> {})
                    .endHandler(_ -> http.request().connection().close());
            send(
                    http,
                    new Problem(
                                    HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE,
                                    "the body is longer than " + (MAX_BODY_BYTES >> 20) + " MB")
                            .response());
        }
    }

    private void dispatch() {
        Map<String, String> parameters = new HashMap<>();
        http.queryParams().forEach((name, value) -> parameters.put(name, value));
        parameters.putAll(http.pathParams());
        String authorization = Strings.nullToEmpty(http.request().getHeader(HttpHeaders.AUTHORIZATION));
        Context eventLoop = http.vertx().getOrCreateContext();
        if (isCrossSite()) {
            send(
                    http,
                    new Problem(HttpResponseStatus.FORBIDDEN, "pages of other sites may not call this API").response());
            return;
        }
        try {
            threads.execute(() -> {
                ApiResponse response = answer(authorization, parameters);
                eventLoop.runOnContext(_ -> send(http, response));
            });
        } catch (RejectedExecutionException e) {
            send(
                    http,
                    new Problem(HttpResponseStatus.SERVICE_UNAVAILABLE, "too many requests are in progress")
                            .response());
        }
    }

    /// A browser sends the password that it remembers with any page's request, and says whose page it is.
    private boolean isCrossSite() {
        String origin = http.request().getHeader(HttpHeaders.ORIGIN);
        return origin != null && !origin.endsWith("://" + http.request().getHeader(HttpHeaders.HOST));
    }

    private ApiResponse answer(String authorization, Map<String, String> parameters) {
        try {
            Rights rights = signIns.authenticate(
                    authorization, http.request().remoteAddress().hostAddress());
            route.clearance().check(rights);
            return route.handler()
                    .apply(new ApiRequest(
                            rights, SignIns.token(authorization), parameters, body.getBytes(), upload, abandoned));
        } catch (RuntimeException | Error e) {
            return Problem.of(e).response();
        }
    }
}
