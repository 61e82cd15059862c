package dev.holdup.audit;

import dev.holdup.libraries.KnownLibraries;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides from a call's link and stacks whether its test is certainly responsible for it. */
final class CallOwnership {
  /** Classes that build fixtures, which outlive the first test that needs them. */
  private static final List<String> FIXTURE_BUILDERS =
      List.of(
          "org.springframework.test.context.cache.",
          "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry");

  private static final List<String> SERVERS = List.of("jakarta.servlet.", "javax.servlet.");

  private CallOwnership() {}

  static boolean belongsToTest(TestCall call) {
    boolean linked =
        switch (call.link.relation()) {
          case OWN -> true;
          case STARTED -> !awaitsItsThread(call);
          // The running test is the only client of a server in its JVM.
          case UNLINKED -> isInRequest(call);
        };
    return linked
        && !call.exempt
        && !isFixtureSetup(call.stack)
        && !isFixtureSetup(call.link.origin());
  }

  /**
   * Whether a JUnit extension made the call, and so may keep the resource for later tests. A
   * request to a server that the extension started still counts as the test's.
   */
  static boolean belongsToExtension(TestCall call) {
    return call.byExtension && !isInRequest(call);
  }

  private static boolean isInRequest(TestCall call) {
    return frames(call.stack)
        .anyMatch(frame -> KnownLibraries.startsWithAny(frame.getClassName(), SERVERS));
  }

  /**
   * Whether blame must wait until the thread that the test started has ended. While other tests
   * run, that thread may be working for them.
   */
  static boolean awaitsItsThread(TestCall call) {
    Thread via = call.link.via();
    return !call.alone && via != null && via.isAlive();
  }

  /**
   * Whether it is the stack of a static initialiser, or of a Spring context that is being built.
   */
  static boolean isFixtureSetup(@Nullable Throwable stack) {
    return frames(stack)
        .anyMatch(
            frame ->
                frame.getMethodName().equals("<clinit>")
                    || KnownLibraries.startsWithAny(frame.getClassName(), FIXTURE_BUILDERS));
  }

  static Stream<StackTraceElement> frames(@Nullable Throwable stack) {
    return stack == null ? Stream.empty() : Stream.of(stack.getStackTrace());
  }
}
