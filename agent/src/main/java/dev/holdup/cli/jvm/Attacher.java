package dev.holdup.cli.jvm;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.holdup.lifecycle.control.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Loads the agent into a JVM, where it opens its socket and waits for the options. */
final class Attacher {
  private static final int OLDEST_RELEASE = 17;

  /** Well over the 10 s that the JDK gives a JVM to open its attach socket. */
  private static final int PATIENCE_SECONDS = 30;

  private Attacher() {}

  static void summon(Jvm jvm, Path jar) throws Failure, IOException {
    checkModule();
    jvm.checkAttachable(jar);
    jvm.prepareAttach();
    FutureTask<@Nullable Void> loading =
        new FutureTask<>(
            () -> {
              Api.load(jvm, jar);
              return null;
            });
    // The JDK's attach has no limit of its own, and cannot be interrupted.
    Thread thread = new Thread(loading);
    thread.setDaemon(true);
    thread.start();
    try {
      loading.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      throw new Failure(
          "JVM %d did not take the agent within %d s; it may be collecting garbage, or stuck on its stderr, where Java 21 and later print a warning first; try again when that has passed, or %s"
              .formatted(jvm.pid(), PATIENCE_SECONDS, restartWith(jar)));
    } catch (ExecutionException | InterruptedException e) {
      throw e.getCause() instanceof Failure failure
          ? failure
          : explain(String.valueOf(e.getMessage()), jvm, jar);
    }
  }

  static void checkModule() throws Failure {
    if (ModuleLayer.boot().findModule("jdk.attach").isEmpty()) {
      throw new Failure(
          "this java has no jdk.attach module; run the command with the java of a full JDK");
    }
  }

  static void checkRelease(Jvm jvm, int release) throws Failure {
    if (release < OLDEST_RELEASE) {
      throw new Failure(
          "JVM %d runs Java %d, and Holdup needs Java %d or later; jstack shows who waits there"
              .formatted(jvm.pid(), release, OLDEST_RELEASE));
    }
  }

  static Failure attachDisabled(Jvm jvm, Path jar) {
    return new Failure(
        "JVM %d has attach disabled (-XX:+DisableAttachMechanism); %s"
            .formatted(jvm.pid(), restartWith(jar)));
  }

  static Failure dynamicAgentsDisabled(Jvm jvm, Path jar) {
    return new Failure(
        "JVM %d has dynamic agents disabled; %s, or with -XX:+EnableDynamicAgentLoading"
            .formatted(jvm.pid(), restartWith(jar)));
  }

  static Failure unreadable(Jvm jvm, Path jar) {
    return new Failure(
        "JVM %d cannot read %s; put the jar where its user and its container can, and run it from there"
            .formatted(jvm.pid(), jar));
  }

  static String restartWith(Path jar) {
    return "restart it with -javaagent:" + jar;
  }

  /**
   * A class of its own, so that {@link Attacher} loads on a java that has no {@code jdk.attach}.
   */
  private static final class Api {
    static void load(Jvm jvm, Path jar) throws Failure {
      try {
        VirtualMachine machine = VirtualMachine.attach(Long.toString(jvm.pid()));
        try {
          if (jvm.release().isEmpty()) {
            String release =
                machine.getSystemProperties().getProperty("java.specification.version");
            checkRelease(jvm, Integer.parseInt(release.replaceFirst("^1\\.", "")));
          }
          machine.loadAgent(jar.toString(), Wire.SUMMONS + jar);
        } finally {
          machine.detach();
        }
      } catch (AttachNotSupportedException
          | AgentLoadException
          | AgentInitializationException
          | IOException e) {
        throw explain(String.valueOf(e.getMessage()), jvm, jar);
      }
    }
  }

  /**
   * Turns the JDK's error into advice, for causes that the checks before the attach cannot see,
   * such as a flag in an options file.
   */
  private static Failure explain(String message, Jvm jvm, Path jar) {
    if (message.contains("does not support the attach mechanism")) {
      return attachDisabled(jvm, jar);
    }
    if (message.contains("Dynamic agent loading is not enabled")) {
      return dynamicAgentsDisabled(jvm, jar);
    }
    if (message.contains("Agent JAR not found")) {
      return unreadable(jvm, jar);
    }
    if (message.contains("instrument was not loaded") || message.contains("java.instrument")) {
      return new Failure(
          "JVM %d has no java.instrument module, so it can take no agent; add the module to its image"
              .formatted(jvm.pid()));
    }
    return new Failure(
        "JVM %d did not take the agent: %s; see its output, or %s"
            .formatted(jvm.pid(), message, restartWith(jar)));
  }
}
