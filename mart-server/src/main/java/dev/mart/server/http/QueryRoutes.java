package dev.mart.server.http;

import dev.mart.common.catalog.Rights;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.server.session.Activity;
import dev.mart.server.session.ActivityLog;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The routes for running and recent statements.
final class QueryRoutes {
    enum State {
        RUNNING,
        FINISHED,
        FAILED
    }

    record Query(
            long id,
            State state,
            int session,
            String user,
            String application,
            String sql,
            String start,
            double milliseconds,
            @Nullable String tag,
            @Nullable String sqlState,
            @Nullable String error) {
        static Query of(Activity activity, Rights viewer) {
            Activity.End end = activity.end(viewer);
            Activity.Origin origin = activity.origin();
            SqlError error = end == null ? null : end.error();
            return new Query(
                    activity.id(),
                    end == null ? State.RUNNING : error == null ? State.FINISHED : State.FAILED,
                    origin.processId(),
                    origin.user(),
                    origin.application(),
                    origin.sql(),
                    activity.start().toString(),
                    activity.duration().toNanos() / 1e6,
                    end == null ? null : end.tag(),
                    error == null ? null : error.state().code(),
                    error == null ? null : error.getMessage());
        }
    }

    private final ActivityLog log;

    QueryRoutes(ActivityLog log) {
        this.log = log;
    }

    List<Route> routes() {
        return List.of(
                new Route(HttpMethod.GET, Route.API + "/queries", this::list).openTo(Clearance.USER),
                new Route(
                                HttpMethod.GET,
                                Route.API + "/queries/{id}",
                                request -> ApiResponse.ok(Query.of(find(request), request.rights())))
                        .openTo(Clearance.USER),
                new Route(HttpMethod.DELETE, Route.API + "/queries/{id}", this::cancel).openTo(Clearance.USER));
    }

    private ApiResponse list(ApiRequest request) {
        Optional<State> state = request.state(State.class);
        return ApiResponse.ok(visible(request)
                .map(activity -> Query.of(activity, request.rights()))
                .filter(query -> state.isEmpty() || query.state() == state.get())
                .toList());
    }

    private ApiResponse cancel(ApiRequest request) {
        Activity activity = find(request);
        if (!request.rights().maySignal(activity.origin().user())) {
            throw SqlError.of(
                    SqlState.INSUFFICIENT_PRIVILEGE,
                    "permission denied to cancel the query of \"%s\"",
                    activity.origin().user());
        }
        activity.cancel();
        return ApiResponse.accepted(Query.of(activity, request.rights()));
    }

    private Stream<Activity> visible(ApiRequest request) {
        return log.shownTo(request.rights()).stream();
    }

    private Activity find(ApiRequest request) {
        String id = request.path("id");
        return visible(request)
                .filter(activity -> Long.toString(activity.id()).equals(id))
                .findAny()
                .orElseThrow(
                        () -> new Problem(HttpResponseStatus.NOT_FOUND, "there is no running or recent query " + id));
    }
}
