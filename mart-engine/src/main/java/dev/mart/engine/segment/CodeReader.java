package dev.mart.engine.segment;

/// Gives a number from 0 up for each row.
public interface CodeReader {
    /// Puts the codes of `count` rows from `first` at the start of `into`.
    void copy(int first, int count, int[] into);

    /// Puts the codes of the first `count` of `rows` at the start of `into`.
    void gather(int[] rows, int count, int[] into);
}
