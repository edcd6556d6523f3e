package dev.mart.server.http;

import dev.mart.server.settings.ClusterSettings;
import dev.mart.server.settings.Setting;
import dev.mart.server.settings.Settings;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The routes for the cluster's settings, which do what ALTER SYSTEM does.
final class SettingRoutes {
    /// `source` is `cluster` or `default`.
    record Entry(String name, String value, String source, String description) {}

    private final ClusterSettings settings;

    SettingRoutes(ClusterSettings settings) {
        this.settings = settings;
    }

    List<Route> routes() {
        String one = Route.API + "/settings/{name}";
        return List.of(
                new Route(
                                HttpMethod.GET,
                                Route.API + "/settings",
                                _ -> ApiResponse.ok(Settings.all().stream()
                                        .filter(Setting::isStorable)
                                        .map(this::entry)
                                        .toList()))
                        .openTo(Clearance.USER),
                new Route(HttpMethod.GET, one, request -> ApiResponse.ok(entry(Settings.named(request.path("name")))))
                        .openTo(Clearance.USER),
                new Route(HttpMethod.PUT, one, request -> change(request, request.field("value"))),
                new Route(HttpMethod.DELETE, one, request -> change(request, null)));
    }

    private ApiResponse change(ApiRequest request, @Nullable String value) {
        Setting<?> setting = Settings.named(request.path("name"));
        settings.setText(setting, value);
        return ApiResponse.ok(entry(setting));
    }

    private Entry entry(Setting<?> setting) {
        Setting.Parsed<?> given = settings.find(setting);
        return new Entry(
                setting.name(),
                (given == null ? setting.builtIn() : given).text(),
                given == null ? "default" : "cluster",
                setting.description());
    }
}
