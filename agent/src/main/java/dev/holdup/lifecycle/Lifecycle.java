package dev.holdup.lifecycle;

import dev.holdup.base.config.Options;
import dev.holdup.base.log.Log;
import dev.holdup.base.log.Stderr;
import dev.holdup.base.thread.BackgroundTask;
import dev.holdup.export.report.ReportWarmUp;
import dev.holdup.instrument.Instrumenter;
import dev.holdup.lifecycle.control.Address;
import dev.holdup.lifecycle.control.ControlSocket;
import dev.holdup.lifecycle.control.Wire;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The agent's life in one JVM, from the entry point's first call until a detach or the exit.
 *
 * <p>With {@code -javaagent}, or loaded by a tool such as {@code jcmd}, it starts watching at once
 * and says on stderr what went wrong. Loaded by the command line, it only opens the control socket;
 * the options then arrive there, and progress and refusals go back the same way. Both start the
 * same {@link Session}.
 */
public final class Lifecycle {
  private final Instrumentation instrumentation;
  private final boolean attached;
  private final String version;
  private final AtomicReference<@Nullable Consumer<String>> running;
  private final Stderr stderr = new Stderr();
  private final Log log = new Log(stderr);
  private volatile @Nullable Session session;
  private volatile @Nullable ControlSocket socket;
  private boolean over;

  private Lifecycle(
      Instrumentation instrumentation,
      boolean attached,
      String version,
      AtomicReference<@Nullable Consumer<String>> running) {
    this.instrumentation = instrumentation;
    this.attached = attached;
    this.version = version;
    this.running = running;
  }

  /**
   * Called by the entry point, by reflection.
   *
   * @param running the entry point's only reference to the agent
   */
  public static void enter(
      String arguments,
      Instrumentation instrumentation,
      boolean attached,
      String version,
      AtomicReference<@Nullable Consumer<String>> running) {
    Lifecycle lifecycle = new Lifecycle(instrumentation, attached, version, running);
    running.set(lifecycle::load);
    lifecycle.load(arguments);
  }

  /**
   * Handles one load of the agent, then flushes the log so that its lines precede the
   * application's.
   */
  private void load(String arguments) {
    ControlSocket open = socket;
    if (arguments.startsWith(Wire.SUMMONS) && open != null && open.isInPlace()) {
      // An earlier command has opened the socket. Opening it again would disconnect that one.
      return;
    }
    obey(arguments);
    stderr.flush();
  }

  private synchronized void obey(String arguments) {
    if (over) {
      return;
    }
    if (arguments.startsWith(Wire.SUMMONS)) {
      String trouble = listen(true);
      if (!trouble.isEmpty()) {
        log.line(trouble);
        leaveIfIdle();
      }
    } else if (session != null) {
      log.line(
          "already running in this JVM; the second agent and its options are ignored, so give -javaagent once, JAVA_TOOL_OPTIONS included");
    } else {
      try {
        Options options = read(arguments, log::line);
        if (options.enabled()) {
          Session started = start(options, false, (done, total) -> {});
          String trouble = listen(false);
          log.line(started.status() + (trouble.isEmpty() ? "" : "; " + trouble));
        }
      } catch (Exception | Error e) {
        log.line("could not start: " + Refusal.explain(e) + "; the application runs unwatched");
      } finally {
        leaveIfIdle();
      }
    }
  }

  private static Options read(String arguments, Consumer<String> problems) {
    return Options.read(arguments, System.getProperties(), System.getenv(), problems);
  }

  private Session start(Options options, boolean needsPort, Instrumenter.Progress progress)
      throws Exception {
    Session starting = new Session(instrumentation, options, version, log);
    try {
      starting.start(attached, needsPort, progress, this::exit);
    } catch (Exception | Error e) {
      starting.close();
      throw e;
    }
    session = starting;
    announcePage();
    return starting;
  }

  /** Opens the control socket afresh, and returns the reason if that fails. */
  private String listen(boolean wanted) {
    closeSocket();
    Address address;
    try {
      address = Address.own();
    } catch (IOException | RuntimeException e) {
      return "the command line cannot reach this JVM: " + e;
    }
    try {
      socket = ControlSocket.open(address, wanted, this::answer);
      announcePage();
      return "";
    } catch (IOException | RuntimeException e) {
      return "the command line cannot reach this JVM: cannot create "
          + address.folder()
          + ", so give it a writable "
          + address.temporary()
          + " or use /api/report";
    }
  }

  private void announcePage() {
    Session current = session;
    Port port = current == null ? null : current.port();
    ControlSocket open = socket;
    if (port != null && open != null) {
      port.announceTo(open::announce);
    }
  }

  private void answer(Wire.Message request, Wire wire) throws IOException {
    switch (request.word()) {
      case Wire.ATTACH -> reply(wire, attach(request.text(), new ProgressRelay(wire)));
      case Wire.DETACH -> reply(wire, detach());
      case Wire.REPORT, Wire.PROFILE, Wire.HISTORY -> Documents.send(session, request, wire);
      default -> wire.send(Wire.FAILED, "Holdup " + version + " does not know this request");
    }
  }

  private void reply(Wire wire, Wire.Message answer) throws IOException {
    stderr.flush();
    wire.send(answer.word(), answer.text());
  }

  private synchronized Wire.Message attach(String arguments, Instrumenter.Progress progress) {
    Session current = session;
    if (current != null) {
      return new Wire.Message(Wire.UNCHANGED, current.status());
    }
    if (over) {
      return new Wire.Message(Wire.FAILED, "another command has just removed the agent; try again");
    }
    try {
      // Only the command's own options can be corrected. A mistake in this JVM's properties or
      // environment gets its line, as it does with -javaagent.
      List<String> problems = new ArrayList<>();
      Options.read(arguments, new Properties(), Map.of(), problems::add);
      if (!problems.isEmpty()) {
        return new Wire.Message(Wire.BAD_OPTION, problems.get(0));
      }
      Options options = read(arguments, log::line);
      if (!options.enabled()) {
        return new Wire.Message(
            Wire.BAD_OPTION, "enabled=false is in force; give enabled=true to attach");
      }
      BackgroundTask.start(ReportWarmUp::write);
      String status = start(options, true, progress).status();
      log.line(status);
      return new Wire.Message(Wire.DONE, status);
    } catch (Exception | Error e) {
      return new Wire.Message(Wire.FAILED, Refusal.explain(e));
    } finally {
      leaveIfIdle();
    }
  }

  private synchronized Wire.Message detach() {
    Session current = session;
    session = null;
    List<Throwable> failures = current == null ? List.of() : current.close();
    leaveIfIdle();
    if (current == null) {
      return new Wire.Message(Wire.IDLE, "");
    }
    if (!failures.isEmpty()) {
      String trouble =
          "detached, but not everything was undone: "
              + failures.get(0)
              + "; only a restart of the JVM removes the rest";
      log.line(trouble);
      return new Wire.Message(Wire.FAILED, trouble);
    }
    log.line("detached");
    return new Wire.Message(Wire.DONE, "");
  }

  /** Ends the exports. Rewritten classes are not restored, since the JVM is about to end. */
  private synchronized void exit() {
    over = true;
    closeSocket();
    Session current = session;
    if (current != null) {
      current.exit();
    }
    stderr.flush();
  }

  private void leaveIfIdle() {
    if (session == null) {
      over = true;
      closeSocket();
      running.set(null);
    }
  }

  private void closeSocket() {
    try {
      ControlSocket open = socket;
      if (open != null) {
        open.close();
      }
    } catch (IOException e) {
      // A socket file that is left behind is removed by the next agent that starts on this machine.
    }
    socket = null;
  }

  /** Passes progress on. If the command has gone, the attach goes on without it. */
  private static final class ProgressRelay implements Instrumenter.Progress {
    private static final int STEPS = 20;

    private final Wire wire;
    private long lastStep = -1;

    ProgressRelay(Wire wire) {
      this.wire = wire;
    }

    @Override
    public void report(int done, int total) {
      // So few messages that they fit the socket's buffer: a suspended command cannot stall this.
      long step = (long) done * STEPS / Math.max(total, 1);
      if (step > lastStep) {
        lastStep = step;
        try {
          wire.send(Wire.PROGRESS, done + "/" + total);
        } catch (IOException gone) {
          lastStep = Long.MAX_VALUE;
        }
      }
    }
  }
}
