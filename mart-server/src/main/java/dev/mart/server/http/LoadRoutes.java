package dev.mart.server.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.load.DataFile;
import dev.mart.server.load.FileLoader;
import dev.mart.server.load.LoadListener;
import dev.mart.server.load.LoadListener.Phase;
import dev.mart.server.load.LoadOptions;
import dev.mart.server.load.LoadResult;
import dev.mart.server.load.OptionValues;
import dev.mart.server.load.Preview;
import dev.mart.server.load.ReadOptions;
import dev.mart.server.load.RejectedRow;
import dev.mart.server.load.TableName;
import dev.mart.server.session.SessionDestination;
import dev.mart.server.session.Sessions;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/// The routes that load, or preview the load of, the file that is a request's body.
final class LoadRoutes {
    private static final int MAX_LOADS = 4;
    private static final int MAX_REJECTED_ROWS = 1000;
    private static final int MAX_REJECTED_CHARS = 4 << 20;
    private static final List<String> OWN_PARAMETERS = List.of("table", "filename", "rejects");

    record Reject(long line, String reason, List<String> values) {}

    record Loaded(
            String table,
            @Nullable String ddl,
            long rows,
            boolean skipped,
            List<String> notices,
            List<Reject> rejects) {}

    record Previewed(@JsonUnwrapped Preview preview, List<String> notices, List<Reject> rejects) {}

    private final Sessions sessions;
    private final Path folder;
    private final Semaphore slots = new Semaphore(MAX_LOADS);

    /// Uploads wait in `folder`, which must be emptied at each start.
    LoadRoutes(Sessions sessions, Path folder) throws IOException {
        this.sessions = sessions;
        this.folder = Files.createDirectories(folder);
    }

    List<Route> routes() {
        return List.of(route("load", true), route("preview", false));
    }

    private Route route(String action, boolean commit) {
        return new Route(HttpMethod.POST, Route.API + "/tables/{table}/" + action, request -> answer(request, commit))
                .openTo(Clearance.USER)
                .takingUploads();
    }

    private ApiResponse answer(ApiRequest request, boolean commit) {
        if (!slots.tryAcquire()) {
            throw new Problem(HttpResponseStatus.SERVICE_UNAVAILABLE, MAX_LOADS + " uploads are already in progress");
        }
        try (Closer closer = Closer.create()) {
            Path file = Files.createTempFile(folder, "upload", null);
            closer.register(() -> Files.deleteIfExists(file));
            return ApiResponse.ok(run(request, file, commit));
        } catch (IOException e) {
            throw SqlError.of(SqlState.IO_ERROR, "could not keep the upload: %s", e)
                    .causedBy(e);
        } finally {
            slots.release();
        }
    }

    private Object run(ApiRequest request, Path copy, boolean commit) throws IOException {
        Map<String, String> parameters = request.parameters();
        for (String name : parameters.keySet()) {
            if (!Iterables.contains(Iterables.concat(OWN_PARAMETERS, ReadOptions.NAMES, LoadOptions.NAMES), name)) {
                throw Problem.badRequest("there is no parameter \"" + name + "\"");
            }
        }
        TableName table = TableName.parse(request.path("table"));
        ReadOptions reading = ReadOptions.of(parameters);
        LoadOptions loading = LoadOptions.of(parameters);
        Report report = new Report(request.abandoned(), new OptionValues(parameters).flag("rejects"));
        sessions.requireServing();
        request.upload().saveTo(copy);
        DataFile file = new DataFile(copy, parameters.getOrDefault("filename", "the upload"), reading);
        try (SessionDestination destination = new SessionDestination(sessions, request.user(), "REST")) {
            request.abandoned().onCancel(destination::terminate);
            FileLoader loader = new FileLoader(destination, loading, report);
            if (!commit) {
                return new Previewed(loader.preview(table, file), report.notices, report.rejects);
            }
            LoadResult result = loader.load(table, List.of(file));
            var _ = destination.query("COMMIT");
            return new Loaded(
                    table.toString(),
                    result.ddl(),
                    result.rows(),
                    !result.skipped().isEmpty(),
                    report.notices,
                    report.rejects);
        }
    }

    /// Rejected rows go into the answer. If they do not all fit, the load fails, so that none is lost.
    private static final class Report implements LoadListener {
        private final Cancellation abandoned;
        private final boolean keepsRejects;
        private final List<String> notices = new ArrayList<>();
        private final List<Reject> rejects = new ArrayList<>();
        private long rejectedChars;

        Report(Cancellation abandoned, boolean keepsRejects) {
            this.abandoned = abandoned;
            this.keepsRejects = keepsRejects;
        }

        @Override
        public void progress(DataFile file, Phase phase, long rows, double fraction) {
            abandoned.check();
        }

        @Override
        public void notice(String message) {
            notices.add(message);
        }

        @Override
        public boolean keepsRejects() {
            return keepsRejects;
        }

        @Override
        public void rejected(RejectedRow row) {
            if (!keepsRejects) {
                throw row.error().hint("To load the other rows and have the bad ones listed, give rejects=true.");
            }
            rejectedChars +=
                    row.values().stream().mapToLong(value -> value.length() + 1).sum();
            if (rejects.size() == MAX_REJECTED_ROWS || rejectedChars > MAX_REJECTED_CHARS) {
                throw row.error()
                        .hint("There are more bad rows than an answer can list. Use mart load --rejects FILE.");
            }
            rejects.add(new Reject(row.line(), row.reason(), row.values()));
        }
    }
}
