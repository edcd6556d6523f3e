package dev.mart.server.http;

import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/// One operation of the API. `path` is as OpenAPI writes it. `handler` has a thread to itself, and may block.
record Route(HttpMethod method, String path, Function<ApiRequest, ApiResponse> handler) {
    static final String API = "/api/v1";
}
