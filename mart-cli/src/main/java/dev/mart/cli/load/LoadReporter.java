package dev.mart.cli.load;

import com.google.common.base.Ascii;
import com.google.common.base.Stopwatch;
import com.google.common.base.Suppliers;
import com.google.common.base.Ticker;
import dev.mart.server.load.DataFile;
import dev.mart.server.load.LoadListener;
import dev.mart.server.load.LoadListener.Phase;
import dev.mart.server.load.RejectedRow;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Supplier;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jspecify.annotations.Nullable;

/// Tells the user how a load goes: with notices, and on a terminal with a progress bar.
public final class LoadReporter implements LoadListener, AutoCloseable {
    private static final Duration REDRAW = Duration.ofMillis(200);
    private static final int BAR_WIDTH = 20;
    private static final int NAME_WIDTH = 20;
    private static final String ERASE_LINE = "\r\u001B[K";

    private final PrintWriter err;
    private final @Nullable RejectsFile rejects;
    private final Supplier<Boolean> onTerminal;
    private final Stopwatch sinceDrawn;
    private boolean drawn;

    /// Without `rejects`, a bad row ends the load.
    public LoadReporter(PrintWriter err, @Nullable RejectsFile rejects) {
        this(err, rejects, Suppliers.memoize(LoadReporter::isTerminal), Ticker.systemTicker());
    }

    LoadReporter(PrintWriter err, @Nullable RejectsFile rejects, Supplier<Boolean> onTerminal, Ticker clock) {
        this.err = err;
        this.rejects = rejects;
        this.onTerminal = onTerminal;
        sinceDrawn = Stopwatch.createStarted(clock);
    }

    private static boolean isTerminal() {
        try {
            return TerminalProvider.load("ffm").isSystemStream(SystemStream.Error);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void progress(DataFile file, Phase phase, long rows, double fraction) {
        if (sinceDrawn.elapsed().compareTo(REDRAW) >= 0 && onTerminal.get()) {
            int done = (int) (fraction * BAR_WIDTH);
            String bar = Double.isNaN(fraction)
                    ? ""
                    : String.format(
                            Locale.ROOT,
                            " [%s%s] %3.0f%%",
                            "#".repeat(done),
                            "-".repeat(BAR_WIDTH - done),
                            100 * fraction);
            String name = Ascii.truncate(new File(file.name()).getName(), NAME_WIDTH, "...");
            err.printf(
                            Locale.ROOT,
                            "%s%-8s %s%s %,d rows",
                            ERASE_LINE,
                            phase == Phase.SCANNING ? "Scanning" : "Loading",
                            name,
                            bar,
                            rows)
                    .flush();
            drawn = true;
            sinceDrawn.reset().start();
        }
    }

    @Override
    public void notice(String message) {
        close();
        err.println("Note: " + message);
    }

    @Override
    public boolean keepsRejects() {
        return rejects != null;
    }

    @Override
    public void rejected(RejectedRow row) {
        if (rejects == null) {
            throw row.error()
                    .hint("Nothing was loaded. To load the other rows and keep the bad ones aside, give --rejects"
                            + " FILE.");
        }
        rejects.add(row);
    }

    /// Erases the bar.
    @Override
    public void close() {
        if (drawn) {
            err.print(ERASE_LINE);
            err.flush();
        }
        drawn = false;
    }
}
