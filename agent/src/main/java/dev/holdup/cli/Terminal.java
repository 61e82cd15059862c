package dev.holdup.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.cli.jvm.Proc;
import dev.holdup.cli.text.Overview;
import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Draws over the last picture, and leaves the last one on the screen for copying. */
final class Terminal implements AutoCloseable {
  private static final String ESCAPE = "\033[";
  private static final String HOME = ESCAPE + "H";
  private static final String CLEAR_LINE = ESCAPE + "2K";
  private static final String CLEAR_BELOW = ESCAPE + "J";
  private static final String CURSOR_AND_WRAP_OFF = ESCAPE + "?25l" + ESCAPE + "?7l";
  private static final String CURSOR_AND_WRAP_ON = ESCAPE + "?25h" + ESCAPE + "?7h";
  private static final long KEY_POLL_MILLIS = 50;

  private final PrintWriter out;
  private final String settings = stty("-g");
  private final AtomicBoolean open = new AtomicBoolean(true);

  Terminal(PrintWriter out) {
    this.out = out;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    stty("-icanon", "-echo");
    out.print(CURSOR_AND_WRAP_OFF);
  }

  @SuppressWarnings("SystemConsoleNull") // The method that it asks for is not in Java 17.
  static boolean isPresent() {
    Console console = System.console();
    if (console == null || "dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      // Java 22 to 24 give a console to a pipe too.
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException beforeJava22) {
      return true;
    }
  }

  /** A layout for the window as it is now. The last row is left for the prompt. */
  Overview overview() {
    boolean colour = System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    String size = stty("size");
    List<String> both = Proc.words(size.matches("[1-9]\\d* [1-9]\\d*") ? size : "24 80");
    return new Overview(Integer.parseInt(both.get(1)), Integer.parseInt(both.get(0)) - 1, colour);
  }

  void draw(List<String> lines) {
    StringBuilder picture = new StringBuilder(HOME);
    lines.forEach(line -> picture.append(CLEAR_LINE).append(line).append('\n'));
    out.print(picture.append(CLEAR_BELOW));
    out.flush();
  }

  /** Waits this long, unless the user presses q. */
  boolean quitsWithin(Duration time) throws IOException, InterruptedException {
    for (long left = time.toMillis(); left > 0; left -= KEY_POLL_MILLIS) {
      Thread.sleep(Math.min(left, KEY_POLL_MILLIS));
      while (System.in.available() > 0) {
        if (Character.toLowerCase(System.in.read()) == 'q') {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public void close() {
    if (open.getAndSet(false)) {
      out.print(CURSOR_AND_WRAP_ON);
      out.flush();
      stty(settings);
    }
  }

  /** Returns what it printed, which is nothing on a system without it. */
  private static String stty(String... arguments) {
    List<String> command = new ArrayList<>(List.of("stty"));
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command).redirectInput(ProcessBuilder.Redirect.INHERIT).start();
      return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    } catch (IOException e) {
      return "";
    }
  }
}
