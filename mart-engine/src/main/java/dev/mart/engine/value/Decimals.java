package dev.mart.engine.value;

/// Arithmetic on the digits of exact numbers.
public final class Decimals {
    private Decimals() {}

    static int digits(long value) {
        return Long.toString(value).length() - (value < 0 ? 1 : 0);
    }
}
