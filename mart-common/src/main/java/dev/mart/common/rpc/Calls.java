package dev.mart.common.rpc;

import dev.mart.common.error.SqlError;
import dev.mart.common.error.SqlState;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/// Waits for calls, and gives their failures as [SqlError]s.
public final class Calls {
    private Calls() {}

    public static <T> T await(Future<T> call) {
        try {
            return call.get();
        } catch (ExecutionException | CancellationException e) {
            throw errorOf(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw interrupted(e);
        }
    }

    /// The error behind the wrappers that futures put around it.
    public static SqlError errorOf(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof CompletionException || failure instanceof ExecutionException)) {
            return errorOf(cause);
        }
        return switch (failure) {
            case TimeoutException _ ->
                SqlError.of(SqlState.CONNECTION_FAILURE, "another node did not answer in time")
                        .causedBy(failure);
            case CancellationException _, InterruptedException _ -> interrupted(failure);
            default -> SqlError.from(failure);
        };
    }

    private static SqlError interrupted(Throwable cause) {
        return SqlError.of(SqlState.QUERY_CANCELED, "canceling statement because its work was interrupted")
                .causedBy(cause);
    }
}
