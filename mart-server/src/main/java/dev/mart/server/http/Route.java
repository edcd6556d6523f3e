package dev.mart.server.http;

import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/// One operation of the API. `path` is as OpenAPI writes it. `handler` has a thread to itself, and may block.
record Route(
        HttpMethod method,
        String path,
        Function<ApiRequest, ApiResponse> handler,
        Clearance clearance,
        boolean takesUploads) {
    static final String API = "/api/v1";

    /// A route is for administrators only, until [#openTo] says otherwise.
    Route(HttpMethod method, String path, Function<ApiRequest, ApiResponse> handler) {
        this(method, path, handler, Clearance.ADMINISTRATOR, false);
    }

    Route openTo(Clearance others) {
        return new Route(method, path, handler, others, takesUploads);
    }

    /// The route runs before its body has come, and reads that as the request's [Upload].
    Route takingUploads() {
        return new Route(method, path, handler, clearance, true);
    }
}
