package dev.mart.server.http;

import static java.util.Objects.requireNonNull;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.Column;
import dev.mart.engine.flow.Cancellation;
import dev.mart.engine.flow.Sink;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextOutput;
import dev.mart.engine.vector.Batch;
import dev.mart.engine.vector.FlatVector;
import dev.mart.engine.vector.Vector;
import dev.mart.server.copy.CopySource;
import dev.mart.server.copy.CopyTarget;
import dev.mart.server.session.Client;
import dev.mart.server.session.Results;
import dev.mart.server.session.Session;
import dev.mart.server.session.Sessions;
import dev.mart.server.session.Severity;
import dev.mart.server.session.TransactionStatus;
import dev.mart.server.settings.Settings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Runs one request's SQL in a session of its own, and collects the answer.
final class SqlCall implements Client, Results {
    /// The answer is held in memory. Each value counts for its bytes and for what it takes to hold it.
    private static final long MAX_ANSWER_BYTES = 32 << 20;

    /// Leaves room for the row that crosses it.
    private static final long MAX_TRUNCATED_BYTES = MAX_ANSWER_BYTES - (4 << 20);

    private static final int BYTES_PER_VALUE = 48;

    record Heading(String name, String type) {}

    /// `columns` and `rows` are null for a statement that returns no rows. Values are in PostgreSQL's text form.
    record Result(
            String tag,
            @Nullable List<Heading> columns,
            @Nullable List<List<@Nullable String>> rows,
            @Nullable Boolean truncated) {}

    record Notice(Severity severity, String sqlState, String message) {}

    record Answer(List<Result> results, List<Notice> notices) {}

    private final Answer answer = new Answer(new ArrayList<>(), new ArrayList<>());
    private final ByteOutput text = new ByteOutput();
    private final Optional<Integer> rowLimit;
    private @Nullable Session session;
    private @Nullable List<Heading> headings;
    private List<List<@Nullable String>> rows = new ArrayList<>();
    private long answerBytes;
    private boolean truncated;

    /// With `rowLimit`, a result that has more rows, or that does not fit, is cut short and says so.
    private SqlCall(Optional<Integer> rowLimit) {
        this.rowLimit = rowLimit;
    }

    static ApiResponse answer(Sessions sessions, ApiRequest request) {
        String sql = request.field("sql");
        SqlCall call = new SqlCall(request.count("limit"));
        try (Session session = sessions.open(request.user(), Map.of(Settings.APPLICATION_NAME.name(), "REST"), call)) {
            call.session = session;
            request.abandoned().onCancel(session::terminate);
            session.run(sql, call);
            if (session.status() != TransactionStatus.IDLE) {
                throw SqlError.of(
                                SqlState.ACTIVE_SQL_TRANSACTION,
                                "the transaction was left open, and has been rolled back")
                        .hint("End it with COMMIT in the same request.");
            }
            return ApiResponse.ok(call.answer);
        } catch (SqlError e) {
            throw new Problem(Problem.statusOf(e.state()), Sessions.explain(e));
        }
    }

    @Override
    public Sink rows(List<Column> columns) {
        headings = columns.stream()
                .map(column -> new Heading(column.name(), column.type().toString()))
                .toList();
        ZoneId zone = requireNonNull(session).zone();
        List<TextOutput> outputs = columns.stream()
                .map(column -> TextOutput.of(column.type(), zone))
                .toList();
        return batch -> {
            collect(batch, outputs);
            return !truncated;
        };
    }

    private void collect(Batch batch, List<TextOutput> outputs) {
        List<FlatVector> columns = batch.columns().stream().map(Vector::flatten).toList();
        for (int row = 0; row < batch.size(); row++) {
            if (rowLimit.isPresent() && (rows.size() >= rowLimit.get() || answerBytes > MAX_TRUNCATED_BYTES)) {
                truncated = true;
                return;
            }
            List<@Nullable String> values = new ArrayList<>(columns.size());
            count(BYTES_PER_VALUE);
            for (int i = 0; i < columns.size(); i++) {
                text.clear();
                boolean isNull = columns.get(i).isNull(row);
                if (!isNull) {
                    outputs.get(i).write(columns.get(i), row, text);
                }
                count(BYTES_PER_VALUE + text.size());
                values.add(isNull ? null : text.toString());
            }
            rows.add(values);
        }
    }

    private void count(int bytes) {
        answerBytes += bytes;
        if (answerBytes > MAX_ANSWER_BYTES) {
            throw SqlError.of(
                            SqlState.PROGRAM_LIMIT_EXCEEDED, "the answer needs more than %d MB", MAX_ANSWER_BYTES >> 20)
                    .hint("Add a LIMIT, or use a PostgreSQL client, to which results stream.");
        }
    }

    @Override
    public void complete(String tag) {
        answer.results().add(new Result(tag, headings, headings == null ? null : rows, truncated ? true : null));
        truncated = false;
        headings = null;
        rows = new ArrayList<>();
    }

    @Override
    public void notice(Severity severity, SqlError notice) {
        answer.notices().add(new Notice(severity, notice.state().code(), notice.getMessage()));
    }

    @Override
    public CopySource copyIn(int columns, Cancellation cancellation) {
        throw SqlError.unsupported("COPY over HTTP");
    }

    @Override
    public CopyTarget copyOut(int columns, Cancellation cancellation) {
        throw SqlError.unsupported("COPY over HTTP");
    }

    @Override
    public void deallocate(@Nullable String statement) {
        if (statement != null) {
            throw SqlError.of(
                    SqlState.INVALID_SQL_STATEMENT_NAME, "prepared statement \"%s\" does not exist", statement);
        }
    }
}
