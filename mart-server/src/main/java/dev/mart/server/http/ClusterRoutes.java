package dev.mart.server.http;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.HostAndPort;
import dev.mart.server.cluster.Database;
import dev.mart.server.placement.NodeInfo;
import io.vertx.core.http.HttpMethod;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The routes for workers, tables and backups.
final class ClusterRoutes {
    private final Database database;

    ClusterRoutes(Database database) {
        this.database = database;
    }

    List<Route> routes() {
        return List.of(
                new Route(HttpMethod.GET, Route.API + "/nodes", this::listNodes).openTo(Clearance.MONITOR),
                new Route(
                        HttpMethod.POST,
                        Route.API + "/nodes",
                        request -> ApiResponse.ok(database.membership().add(address(request)))),
                new Route(
                                HttpMethod.GET,
                                Route.API + "/nodes/{node}",
                                request -> ApiResponse.ok(database.membership().find(request.path("node"))))
                        .openTo(Clearance.MONITOR),
                new Route(
                        HttpMethod.DELETE,
                        Route.API + "/nodes/{node}",
                        request -> ApiResponse.accepted(database.membership().drain(request.path("node")))),
                new Route(HttpMethod.GET, Route.API + "/tables", _ -> ApiResponse.ok(database.tables()))
                        .openTo(Clearance.MONITOR),
                new Route(
                        HttpMethod.POST,
                        Route.API + "/backup",
                        request -> ApiResponse.ok(database.backup(folder(request)))),
                new Route(
                        HttpMethod.POST,
                        Route.API + "/restore",
                        request -> ApiResponse.ok(database.restore(folder(request)))));
    }

    private ApiResponse listNodes(ApiRequest request) {
        Optional<NodeInfo.State> state = request.state(NodeInfo.State.class);
        return ApiResponse.ok(database.membership().nodes().stream()
                .filter(node -> state.isEmpty() || node.state() == state.get())
                .toList());
    }

    private static HostAndPort address(ApiRequest request) {
        String text = request.field("address");
        try {
            HostAndPort address = HostAndPort.fromString(text);
            checkArgument(address.hasPort() && !address.getHost().isEmpty());
            return address;
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest("the address \"" + text + "\" is not host:port");
        }
    }

    private static Path folder(ApiRequest request) {
        String folder = request.field("folder");
        if (folder.contains("\0") || !Path.of(folder).isAbsolute()) {
            throw Problem.badRequest("the folder must be an absolute path on the naming node's host");
        }
        return Path.of(folder);
    }
}
