package dev.mart.server.load;

/// Hears how a load goes, from one thread at a time. To stop the load, throw.
public interface LoadListener {
    enum Phase {
        /// Reading a file to learn its types or its way of writing numbers and dates.
        SCANNING,
        LOADING
    }

    /// Called every few milliseconds. `fraction` is of the file, from 0 to 1, or NaN if it is not known.
    default void progress(DataFile file, Phase phase, long rows, double fraction) {}

    /// Something that was decided for the user, who should know.
    default void notice(String message) {}

    /// Whether [#rejected] returns. Only then is it worth looking for rows whose keys are taken.
    default boolean keepsRejects() {
        return false;
    }

    /// If this returns, the load goes on without the row.
    default void rejected(RejectedRow row) {
        throw row.error();
    }
}
