package dev.mart.bench.sharing;

import com.google.errorprone.annotations.FormatMethod;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/// Prints what the trials measure, and remembers which of their targets were missed.
final class Report {
    private final PrintWriter out;
    private boolean missed;

    Report(PrintWriter out) {
        this.out = out;
    }

    static double millisSince(long startNanos) {
        return (System.nanoTime() - startNanos) / 1e6;
    }

    static double megabytes(long bytes) {
        return bytes / (double) (1 << 20);
    }

    /// Starts a table whose first column is a label, and whose others are numbers.
    void table(String... headings) {
        out.printf("%n| %s |%n|---|%s%n", String.join(" | ", headings), "---:|".repeat(headings.length - 1));
    }

    void row(String label, double... numbers) {
        out.println(DoubleStream.of(numbers)
                .mapToObj(number -> String.format(Locale.ROOT, "%,.0f", number))
                .collect(Collectors.joining(" | ", "| " + label + " | ", " |")));
    }

    @FormatMethod
    void target(boolean met, String format, Object... arguments) {
        missed |= !met;
        out.printf("%n%s: %s%n", met ? "Met" : "MISSED", String.format(Locale.ROOT, format, arguments));
    }

    boolean missedAny() {
        return missed;
    }
}
