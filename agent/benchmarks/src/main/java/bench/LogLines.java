package bench;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.encoder.PatternLayoutEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.FileAppender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** One thread that logs to a file through logback, which by default flushes each line. */
final class LogLines implements Workload {
  private static final int STEP = 100;

  /** The file is emptied after so many, or the disk would set the pace. */
  private static final int KEPT = 10_000;

  private final Path file = Files.createTempFile("lines", ".log");
  private final Logger logger = (Logger) LoggerFactory.getLogger(LogLines.class);
  private long line;

  LogLines() throws IOException {
    PatternLayoutEncoder encoder = new PatternLayoutEncoder();
    encoder.setContext(logger.getLoggerContext());
    encoder.setPattern("%d %-5level [%thread] %logger{36} - %msg%n");
    encoder.start();
    FileAppender<ILoggingEvent> appender = new FileAppender<>();
    appender.setContext(logger.getLoggerContext());
    appender.setFile(file.toString());
    appender.setEncoder(encoder);
    appender.start();
    logger.addAppender(appender);
    logger.setLevel(Level.INFO);
  }

  @Override
  public int step() throws IOException {
    for (int i = 0; i < STEP; i++) {
      logger.info("Order {} is paid", ++line);
    }
    if (line % KEPT == 0) {
      if (Files.size(file) == 0) {
        throw new IOException("logback wrote nothing to " + file);
      }
      Files.write(file, new byte[0]);
    }
    return STEP;
  }
}
