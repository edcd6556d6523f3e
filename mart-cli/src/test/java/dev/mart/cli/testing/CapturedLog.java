package dev.mart.cli.testing;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.LoggerFactory;

/// Takes all that Mart logs, from DEBUG up, until it is closed.
public final class CapturedLog extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.mart");
    private final Level usual = logger.getLevel();
    private final List<String> entries = new CopyOnWriteArrayList<>();

    public CapturedLog() {
        start();
        logger.addAppender(this);
        logger.setAdditive(false);
        logger.setLevel(Level.DEBUG);
    }

    /// Each message with its stack trace.
    public List<String> entries() {
        return List.copyOf(entries);
    }

    @Override
    protected void append(ILoggingEvent event) {
        entries.add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
    }

    @Override
    public void close() {
        logger.setLevel(usual);
        logger.setAdditive(true);
        logger.detachAppender(this);
    }
}
