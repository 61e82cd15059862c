package dev.holdup.audit;

import dev.holdup.libraries.KnownLibraries;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, from its link and its stacks, whether a deed is proven to be its test's. */
final class CallOwnership {
  /** What these set up lasts beyond the test that happens to need it first. */
  private static final List<String> BUILDERS_OF_FIXTURES =
      List.of(
          "org.springframework.test.context.cache.",
          "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry");

  private static final List<String> SERVERS = List.of("jakarta.servlet.", "javax.servlet.");

  private CallOwnership() {}

  static boolean isTests(TestCall deed) {
    boolean linked =
        switch (deed.link.basis()) {
          case OWN -> true;
          case STARTED -> !awaitsItsThread(deed);
          // A server in the test's JVM answers the only client there is.
          case MEANWHILE -> isInRequest(deed);
        };
    return linked && !deed.exempt && !isFixtures(deed.stack) && !isFixtures(deed.link.origin());
  }

  /** An extension may keep what it takes for later tests. Its server's requests are the test's. */
  static boolean isExtensions(TestCall deed) {
    return deed.byExtension && !isInRequest(deed);
  }

  private static boolean isInRequest(TestCall deed) {
    return frames(deed.stack)
        .anyMatch(frame -> KnownLibraries.startsWithAny(frame.getClassName(), SERVERS));
  }

  /** A thread that serves other tests too does not end with the one that started it. */
  static boolean awaitsItsThread(TestCall deed) {
    Thread via = deed.link.via();
    return !deed.alone && via != null && via.isAlive();
  }

  /**
   * Whether it is the stack of a static initialiser, or of a Spring context that is being built.
   */
  static boolean isFixtures(@Nullable Throwable stack) {
    return frames(stack)
        .anyMatch(
            frame ->
                frame.getMethodName().equals("<clinit>")
                    || KnownLibraries.startsWithAny(frame.getClassName(), BUILDERS_OF_FIXTURES));
  }

  static Stream<StackTraceElement> frames(@Nullable Throwable stack) {
    return stack == null ? Stream.empty() : Stream.of(stack.getStackTrace());
  }
}
