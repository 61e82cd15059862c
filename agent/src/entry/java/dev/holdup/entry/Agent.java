package dev.holdup.entry;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * The agent's entry points. They never throw: an exception out of {@code premain} ends the JVM.
 *
 * <p>This package stays in the system class loader after a detach, and then serves an attach from
 * any later jar. So the signature of {@code Lifecycle.enter} and the form of {@link #SUMMONS} never
 * change.
 */
public final class Agent {
  /** Starts the command line's argument; the path of its jar follows. */
  private static final String SUMMONS = "@command-line:";

  /** The agent that is running, which takes the arguments of any other that arrives. */
  private static final AtomicReference<Consumer<String>> RUNNING = new AtomicReference<>();

  private Agent() {}

  public static void premain(String arguments, Instrumentation instrumentation) {
    enter(arguments, instrumentation, false);
  }

  public static void agentmain(String arguments, Instrumentation instrumentation) {
    enter(arguments, instrumentation, true);
  }

  private static void enter(String given, Instrumentation instrumentation, boolean attached) {
    try {
      String arguments = given == null ? "" : given;
      File jar =
          arguments.startsWith(SUMMONS)
              ? new File(arguments.substring(SUMMONS.length()))
              : IsolatedLoader.ownJar();
      if (!attached && Host.isTool(jar)) {
        return;
      }
      Consumer<String> running = RUNNING.get();
      if (running != null) {
        running.accept(arguments);
      } else if (Host.isTooOld()) {
        LastWords.say(Host.tooOld());
      } else if (Host.isOpenJ9()) {
        LastWords.say("holdup: needs a HotSpot JVM, such as Temurin, and this is OpenJ9");
      } else {
        IsolatedLoader loader = new IsolatedLoader(jar);
        // Not by reflection, which on later JDKs generates a dozen classes for the call.
        MethodType signature =
            MethodType.methodType(
                void.class,
                String.class,
                Instrumentation.class,
                boolean.class,
                String.class,
                AtomicReference.class);
        // A JVM keeps this class after a detach, and enters a later release's jar by this name.
        MethodHandles.publicLookup()
            .findStatic(loader.loadClass("dev.holdup.lifecycle.Lifecycle"), "enter", signature)
            .invokeExact(arguments, instrumentation, attached, loader.version(), RUNNING);
      }
    } catch (Throwable e) {
      LastWords.say("holdup: could not start: " + e);
    }
  }
}
