package dev.holdup.cli.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.model.Profile;
import dev.holdup.base.model.Snapshot;
import dev.holdup.export.report.ReportJson;
import dev.holdup.lifecycle.control.Wire;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The agent in another JVM, by way of its control socket. */
public final class RemoteAgent {
  private static final int REPORT_PATIENCE_SECONDS = 30;
  private static final int CHANGE_PATIENCE_SECONDS = 300;

  private final Jvm jvm;

  public RemoteAgent(Jvm jvm) {
    this.jvm = jvm;
  }

  /** Answers {@link Wire#DONE} or {@link Wire#UNCHANGED}, with the agent's start-up line. */
  public Wire.Message attach(Path jar, String options, Consumer<String> progress)
      throws Failure, IOException {
    Wire wire = connect();
    if (wire == null) {
      Attacher.summon(jvm, jar);
      wire = connect();
    }
    if (wire == null) {
      throw new Failure(
          "JVM %d took the agent, but it did not open its socket; the JVM's stderr says why, and if it says nothing, try again"
              .formatted(jvm.pid()));
    }
    return ask(wire, Wire.ATTACH, options, progress);
  }

  /** The report, as JSON. */
  public String report() throws Failure, IOException {
    return ask(connect(), Wire.REPORT, "", progress -> {}).text();
  }

  /** Since the agent's start, as collapsed stacks. */
  public String profile(Profile.View view) throws Failure, IOException {
    return ask(connect(), Wire.PROFILE, view.label(), progress -> {}).text();
  }

  /** Empty if the agent keeps none. */
  public String history() throws Failure, IOException {
    return ask(connect(), Wire.HISTORY, "", progress -> {}).text();
  }

  public Snapshot snapshot() throws Failure, IOException {
    String document = report();
    try {
      return ReportJson.read(new StringReader(document));
    } catch (IOException e) {
      throw new Failure("JVM " + jvm.pid() + ": " + e.getMessage());
    }
  }

  public void detach() throws Failure, IOException {
    ask(connect(), Wire.DETACH, "", progress -> {});
  }

  private @Nullable Wire connect() throws Failure, IOException {
    jvm.checkAddress();
    return Wire.connect(jvm.address());
  }

  private Wire.Message ask(
      @Nullable Wire wire, String request, String text, Consumer<String> progress) throws Failure {
    Wire.Message answer =
        wire == null ? new Wire.Message(Wire.IDLE, "") : converse(wire, request, text, progress);
    return switch (answer.word()) {
      case Wire.DONE, Wire.UNCHANGED -> answer;
      case Wire.IDLE ->
          throw new Failure(
              ExitCode.NOT_ATTACHED,
              "Holdup is not running in JVM %d; start it with: attach %d"
                  .formatted(jvm.pid(), jvm.pid()));
      case Wire.BAD_OPTION ->
          throw new Failure(ExitCode.USAGE, "JVM " + jvm.pid() + ": " + answer.text());
      default -> throw new Failure("JVM " + jvm.pid() + ": " + answer.text());
    };
  }

  private Wire.Message converse(Wire wire, String request, String text, Consumer<String> progress)
      throws Failure {
    boolean report = !request.equals(Wire.ATTACH) && !request.equals(Wire.DETACH);
    int patience = report ? REPORT_PATIENCE_SECONDS : CHANGE_PATIENCE_SECONDS;
    Future<?> timer =
        CompletableFuture.runAsync(
            Thread.currentThread()::interrupt,
            CompletableFuture.delayedExecutor(patience, TimeUnit.SECONDS));
    try (wire) {
      wire.send(request, text);
      Wire.Message message = wire.receive();
      while (message.word().equals(Wire.PROGRESS)) {
        progress.accept(message.text());
        message = wire.receive();
      }
      return report && message.word().equals(Wire.DONE)
          ? new Wire.Message(Wire.DONE, new String(wire.input().readAllBytes(), UTF_8))
          : message;
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new Failure(
            "JVM %d did not answer within %d s; it may be collecting garbage or out of memory, so try again, or see its threads with: jcmd %d Thread.print"
                .formatted(jvm.pid(), patience, jvm.pid()));
      }
      throw brokeOff();
    } finally {
      timer.cancel(false);
    }
  }

  private Failure brokeOff() {
    return new Failure(
        ProcessHandle.of(jvm.pid()).isPresent()
            ? "JVM %d still runs, but broke off before it answered: another command has removed the agent, or the JVM is exiting; try again"
                .formatted(jvm.pid())
            : "JVM %d ended before it answered".formatted(jvm.pid()));
  }
}
