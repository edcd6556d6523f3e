package dev.mart.server.http;

import io.netty.handler.codec.http.HttpResponseStatus;

/// An answer that is ready to send.
record ApiResponse(HttpResponseStatus status, String contentType, byte[] body) {
    static ApiResponse ok(Object json) {
        return json(HttpResponseStatus.OK, json);
    }

    /// For work that has begun and goes on after the answer.
    static ApiResponse accepted(Object json) {
        return json(HttpResponseStatus.ACCEPTED, json);
    }

    static ApiResponse json(HttpResponseStatus status, Object json) {
        return new ApiResponse(status, "application/json", Json.write(json));
    }
}
