package dev.mart.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.mart.common.catalog.Catalog;
import dev.mart.common.catalog.QualifiedName;
import dev.mart.engine.value.Utf8;
import dev.mart.server.catalog.ImportInfo;
import dev.mart.server.catalog.ImportRun;
import dev.mart.server.imports.Imports;
import dev.mart.server.load.TableName;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpMethod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// The routes for imports, which do what the SQL statements do.
final class ImportRoutes {
    private static final String IMPORTS = Route.API + "/imports";
    private static final String ONE = IMPORTS + "/{name}";

    record Entry(
            String name,
            String into,
            String owner,
            boolean paused,
            Map<String, String> options,
            boolean hasPassword,
            @Nullable String watermark,
            @Nullable String nextRun,
            @Nullable RunEntry lastRun) {
        static Entry of(ImportInfo info) {
            return new Entry(
                    info.name(),
                    info.into().toString(),
                    info.owner(),
                    info.paused(),
                    info.options(),
                    info.hasPassword(),
                    info.watermark(),
                    time(info.nextRunAt()),
                    info.runs().isEmpty() ? null : RunEntry.of(info.runs().getFirst()));
        }
    }

    /// `explanation` is what PostgreSQL's errors call the detail.
    record RunEntry(
            long id,
            ImportRun.Cause cause,
            ImportRun.State state,
            @Nullable String queued,
            @Nullable String started,
            @Nullable String ended,
            long rows,
            @Nullable String watermark,
            @Nullable String sqlState,
            @Nullable String error,
            @Nullable String explanation,
            @Nullable String hint) {
        static RunEntry of(ImportRun run) {
            Optional<ImportRun.Failure> failure = Optional.ofNullable(run.failure());
            return new RunEntry(
                    run.id(),
                    run.cause(),
                    run.state(),
                    time(run.queuedAt()),
                    time(run.startedAt()),
                    time(run.endedAt()),
                    run.rows(),
                    run.watermark(),
                    failure.map(error -> error.state().code()).orElse(null),
                    failure.map(ImportRun.Failure::message).orElse(null),
                    failure.map(ImportRun.Failure::detail).orElse(null),
                    failure.map(ImportRun.Failure::hint).orElse(null));
        }
    }

    private final Imports imports;

    ImportRoutes(Imports imports) {
        this.imports = imports;
    }

    List<Route> routes() {
        return List.of(
                new Route(HttpMethod.GET, IMPORTS, _ -> ApiResponse.ok(Lists.transform(imports.all(), Entry::of))),
                new Route(HttpMethod.POST, IMPORTS, this::create),
                new Route(HttpMethod.GET, ONE, request -> ApiResponse.ok(entry(request.path("name")))),
                new Route(HttpMethod.PATCH, ONE, this::alter),
                new Route(HttpMethod.DELETE, ONE, request -> {
                    Entry last = entry(request.path("name"));
                    imports.drop(last.name());
                    return ApiResponse.ok(last);
                }),
                new Route(
                        HttpMethod.GET,
                        ONE + "/runs",
                        request -> ApiResponse.ok(Lists.transform(
                                imports.get(request.path("name")).runs(), RunEntry::of))),
                new Route(
                        HttpMethod.POST,
                        ONE + "/runs",
                        request -> ApiResponse.accepted(RunEntry.of(imports.queue(request.path("name"))))),
                new Route(
                        HttpMethod.POST,
                        ONE + "/cancel",
                        request -> ApiResponse.accepted(after(imports::cancel, request))),
                new Route(
                        HttpMethod.POST,
                        ONE + "/restart",
                        request -> ApiResponse.ok(after(imports::restart, request))));
    }

    private ApiResponse create(ApiRequest request) {
        JsonNode body = object(request, "name", "into", "options");
        String name = text(body.path("name"), "name");
        TableName into = TableName.parse(text(body.path("into"), "into"));
        imports.create(
                name,
                request.user(),
                new QualifiedName(Objects.requireNonNullElse(into.schema(), Catalog.PUBLIC_SCHEMA), into.name()),
                options(body));
        return ApiResponse.json(HttpResponseStatus.CREATED, entry(name));
    }

    private ApiResponse alter(ApiRequest request) {
        JsonNode body = object(request, "paused", "options");
        String name = request.path("name");
        if (body.has("paused") && !body.get("paused").isBoolean()) {
            throw Problem.badRequest("\"paused\" must be true or false");
        }
        if (body.has("options")) {
            imports.alter(
                    name,
                    options(body),
                    body.get("options")
                            .propertyStream()
                            .filter(option -> option.getValue().isNull())
                            .map(Map.Entry::getKey)
                            .toList());
        }
        if (body.has("paused")) {
            imports.setPaused(name, body.get("paused").booleanValue());
        }
        return ApiResponse.ok(entry(name));
    }

    private Entry after(Consumer<String> action, ApiRequest request) {
        action.accept(request.path("name"));
        return entry(request.path("name"));
    }

    private Entry entry(String name) {
        return Entry.of(imports.get(name));
    }

    /// The parser's own message is not passed on, as it may quote a password.
    private static JsonNode object(ApiRequest request, String... fields) {
        JsonNode body;
        try {
            body = Json.read(request.body());
        } catch (Problem _) {
            throw Problem.badRequest("the body is not JSON");
        }
        if (!body.isObject() || !body.propertyStream().map(Map.Entry::getKey).allMatch(List.of(fields)::contains)) {
            throw Problem.badRequest(
                    "the body must be a JSON object with no other fields than " + String.join(", ", fields));
        }
        return body;
    }

    private static Map<String, String> options(JsonNode body) {
        if (!body.path("options").isObject()) {
            throw Problem.badRequest("\"options\" must be an object");
        }
        return body.get("options")
                .propertyStream()
                .filter(option -> !option.getValue().isNull())
                .collect(Collectors.toMap(Map.Entry::getKey, option -> text(option.getValue(), option.getKey())));
    }

    private static String text(JsonNode value, String field) {
        if (!value.isValueNode() || value.isNull()) {
            throw Problem.badRequest("\"" + field + "\" must be a string");
        }
        byte[] utf8 = value.asText().getBytes(UTF_8);
        Utf8.validate(utf8, 0, utf8.length);
        return value.asText();
    }

    private static @Nullable String time(@Nullable Long millis) {
        return millis == null ? null : Instant.ofEpochMilli(millis).toString();
    }
}
