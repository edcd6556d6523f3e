package dev.mart.server.session;

import dev.mart.common.error.SqlError;
import dev.mart.engine.flow.Cancellation;
import dev.mart.server.copy.CopySource;
import dev.mart.server.copy.CopyTarget;
import org.jspecify.annotations.Nullable;

/// What a session needs of its client in the middle of a statement. Only the session's thread calls it.
public interface Client {
    void notice(Severity severity, SqlError notice);

    /// Asks for the data of COPY FROM STDIN. A wait for it must end on `cancellation`.
    CopySource copyIn(int columns, Cancellation cancellation);

    /// Announces the data of COPY TO STDOUT. A wait to send it must end on `cancellation`.
    CopyTarget copyOut(int columns, Cancellation cancellation);

    /// Forgets a statement that the client prepared under a name; given null, all of them.
    void deallocate(@Nullable String statement);

    /// Ends the connection, if there is one, even while it is idle. This alone any thread may call.
    default void disconnect(SqlError reason) {}
}
