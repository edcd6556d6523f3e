package dev.mart.server.pgwire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import dev.mart.common.type.PgType;
import dev.mart.common.type.SqlType;
import dev.mart.common.type.Value;
import dev.mart.engine.value.BinaryInput;
import dev.mart.engine.value.ByteOutput;
import dev.mart.engine.value.TextInput;
import dev.mart.engine.value.Utf8;
import dev.mart.server.session.Portal;
import dev.mart.server.session.Prepared;
import dev.mart.server.session.Session;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Answers Parse, Bind, Describe, Execute and Close.
final class ExtendedQueries {
    private static final int UNSPECIFIED_OID = 0;
    private static final int UNKNOWN_OID = 705;
    private static final int BPCHAR_OID = 1042;

    private final Outbox outbox;
    private final Session session;
    private final Statements statements;

    ExtendedQueries(Outbox outbox, Session session, Statements statements) {
        this.outbox = outbox;
        this.session = session;
        this.statements = statements;
    }

    void parse(Request.Parse request) {
        if (request.statement().isEmpty()) {
            statements.closeStatement("");
        }
        List<@Nullable SqlType> declared = new ArrayList<>();
        request.parameterTypes().forEach(oid -> declared.add(declaredType(oid)));
        Prepared prepared = session.prepare(request.sql(), declared);
        List<Integer> oids = new ArrayList<>();
        for (SqlType type : prepared.parameterTypes()) {
            int i = oids.size();
            oids.add(
                    i < declared.size() && declared.get(i) != null
                            ? request.parameterTypes().get(i)
                            : PgType.of(type.kind()).oid());
        }
        statements.add(request.statement(), new Statements.Statement(prepared, oids));
        outbox.send('1');
    }

    void bind(Request.Bind request) {
        Prepared prepared = statements.statement(request.statement()).prepared();
        checkCounts(request, prepared);
        if (request.portal().isEmpty()) {
            statements.closePortal("");
        }
        Portal portal = session.bind(prepared, readParameters(request, prepared.parameterTypes()));
        statements.add(request.portal(), new Statements.BoundPortal(portal, request.resultFormats()));
        outbox.send('2');
    }

    void describe(Request.Describe request) {
        if (request.isPortal()) {
            Statements.BoundPortal bound = portal(request.name());
            describeResult(bound.portal().prepared(), bound.formats());
            return;
        }
        Statements.Statement statement = statements.statement(request.name());
        ByteOutput out = outbox.begin('t');
        out.writeShort(statement.parameterTypes().size());
        statement.parameterTypes().forEach(out::writeInt);
        outbox.end();
        describeResult(statement.prepared(), Formats.TEXT);
    }

    void execute(Request.Execute request) {
        Statements.BoundPortal bound = portal(request.portal());
        if (bound.portal().isEmpty()) {
            outbox.send('I');
            return;
        }
        long maxRows = request.maxRows() > 0 ? request.maxRows() : Portal.ALL_ROWS;
        session.execute(bound.portal(), maxRows, columns -> new RowWriter(outbox, columns, bound.formats(), session))
                .ifPresentOrElse(tag -> outbox.send('C', tag), () -> outbox.send('s'));
    }

    void close(Request.Close request) {
        if (request.isPortal()) {
            statements.closePortal(request.name());
        } else {
            statements.closeStatement(request.name());
        }
        outbox.send('3');
    }

    /// A cursor of SQL is a portal too.
    private Statements.BoundPortal portal(String name) {
        return session.cursor(name)
                .map(cursor -> new Statements.BoundPortal(cursor, Formats.TEXT))
                .orElseGet(() -> statements.portal(name));
    }

    private void describeResult(Prepared prepared, Formats formats) {
        prepared.columns()
                .ifPresentOrElse(
                        columns -> RowWriter.describe(outbox, columns, prepared.origins(), formats),
                        () -> outbox.send('n'));
    }

    private static void checkCounts(Request.Bind request, Prepared prepared) {
        int given = request.parameters().size();
        if (!request.parameterFormats().fits(given)) {
            throw SqlError.of(
                    SqlState.PROTOCOL_VIOLATION,
                    "bind message has %d parameter formats but %d parameters",
                    request.parameterFormats().codes().size(),
                    given);
        }
        if (given != prepared.parameterTypes().size()) {
            throw SqlError.of(
                    SqlState.PROTOCOL_VIOLATION,
                    "bind message supplies %d parameters, but prepared statement \"%s\" requires %d",
                    given,
                    request.statement(),
                    prepared.parameterTypes().size());
        }
        prepared.columns()
                .filter(columns -> !request.resultFormats().fits(columns.size()))
                .ifPresent(columns -> {
                    throw SqlError.of(
                            SqlState.PROTOCOL_VIOLATION,
                            "bind message has %d result formats but query has %d columns",
                            request.resultFormats().codes().size(),
                            columns.size());
                });
    }

    private List<Value> readParameters(Request.Bind request, List<SqlType> types) {
        List<Value> values = new ArrayList<>(types.size());
        for (int i = 0; i < types.size(); i++) {
            byte[] bytes = request.parameters().get(i);
            try {
                values.add(
                        bytes == null
                                ? Value.NULL
                                : readParameter(
                                        bytes,
                                        types.get(i),
                                        request.parameterFormats().isBinary(i)));
            } catch (SqlError e) {
                throw e.context((request.portal().isEmpty() ? "unnamed portal" : "portal \"" + request.portal() + "\"")
                        + " parameter $" + (i + 1));
            }
        }
        return values;
    }

    private Value readParameter(byte[] bytes, SqlType type, boolean binary) {
        if (binary) {
            return BinaryInput.parse(type, bytes);
        }
        Utf8.validate(bytes, 0, bytes.length);
        return TextInput.parse(type, new String(bytes, UTF_8), session.zone());
    }

    /// The type that a client declares a parameter to have, or null if it leaves that open.
    private static @Nullable SqlType declaredType(int oid) {
        return switch (oid) {
            case UNSPECIFIED_OID, UNKNOWN_OID -> null;
            case BPCHAR_OID -> SqlType.TEXT;
            default ->
                PgType.withOid(oid)
                        .map(SqlType::of)
                        .orElseThrow(() -> SqlError.unsupported(
                                "a parameter of the type with OID " + Integer.toUnsignedString(oid)));
        };
    }
}
