package dev.mart.server.http;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.session.Sessions;
import io.netty.handler.codec.http.HttpResponseStatus;
import org.jspecify.annotations.Nullable;

/// A refusal, sent as the problem details of RFC 9457.
final class Problem extends RuntimeException {
    /// `explanation` is what PostgreSQL's errors call the detail.
    record Details(
            int status,
            String title,
            String detail,
            @Nullable String sqlState,
            @Nullable String explanation,
            @Nullable String hint,
            @Nullable Integer position) {}

    private final transient HttpResponseStatus status;
    private final transient Details details;

    Problem(HttpResponseStatus status, String detail) {
        super(detail);
        this.status = status;
        details = new Details(status.code(), status.reasonPhrase(), detail, null, null, null, null);
    }

    Problem(HttpResponseStatus status, SqlError error) {
        super(error);
        this.status = status;
        details = new Details(
                status.code(),
                status.reasonPhrase(),
                error.getMessage(),
                error.state().code(),
                error.detail(),
                error.hint(),
                error.position() == 0 ? null : error.position());
    }

    static Problem badRequest(String detail) {
        return new Problem(HttpResponseStatus.BAD_REQUEST, detail);
    }

    static Problem of(Throwable failure) {
        if (failure instanceof Problem problem) {
            return problem;
        }
        SqlError error = Sessions.explain(failure);
        return new Problem(
                error.state() == SqlState.UNDEFINED_OBJECT ? HttpResponseStatus.NOT_FOUND : statusOf(error.state()),
                error);
    }

    /// Goes by the class of the state, which is its first two characters.
    static HttpResponseStatus statusOf(SqlState state) {
        return switch (state.code().substring(0, 2)) {
            case "23", "2B", "40", "55" -> HttpResponseStatus.CONFLICT;
            case "57" ->
                state == SqlState.QUERY_CANCELED ? HttpResponseStatus.CONFLICT : HttpResponseStatus.SERVICE_UNAVAILABLE;
            case "08" ->
                state == SqlState.CONNECTION_REJECTED
                        ? HttpResponseStatus.TOO_MANY_REQUESTS
                        : HttpResponseStatus.BAD_GATEWAY;
            case "28" -> HttpResponseStatus.UNAUTHORIZED;
            case "42" ->
                state == SqlState.INSUFFICIENT_PRIVILEGE
                        ? HttpResponseStatus.FORBIDDEN
                        : HttpResponseStatus.BAD_REQUEST;
            case "53", "58" -> HttpResponseStatus.SERVICE_UNAVAILABLE;
            case "XX" -> HttpResponseStatus.INTERNAL_SERVER_ERROR;
            default -> HttpResponseStatus.BAD_REQUEST;
        };
    }

    ApiResponse response() {
        return new ApiResponse(status, "application/problem+json", Json.write(details));
    }
}
