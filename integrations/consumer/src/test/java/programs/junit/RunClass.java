package programs.junit;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/**
 * Runs a class of tests, and prints each failure as {@code TEST=TYPE FILE:LINE}. One that fails the
 * run after the last test has {@code _late} after its test's name.
 */
public final class RunClass {
  private static final Pattern LEFT_BY = Pattern.compile("\\.(\\w+) has left");

  private RunClass() {}

  public static void main(String[] arguments) {
    SummaryGeneratingListener results = new SummaryGeneratingListener();
    LauncherFactory.create()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(arguments[0])).build(),
            results);
    for (TestExecutionSummary.Failure failure : results.getSummary().getFailures()) {
      Throwable first = failure.getException();
      first.printStackTrace(System.err);
      String test = failure.getTestIdentifier().getDisplayName().replaceFirst("\\(.*", "");
      Stream.concat(
              Stream.of(first),
              Stream.of(first.getSuppressed()).filter(AssertionError.class::isInstance))
          .forEach(one -> print(test, one));
    }
    System.exit(results.getSummary().getTestsSucceededCount() > 0 ? 0 : 1);
  }

  private static void print(String test, Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    Matcher late = LEFT_BY.matcher(message);
    StackTraceElement top = failure.getStackTrace()[0];
    System.out.printf(
        "%s=%s %s:%d%n",
        late.find() ? late.group(1) + "_late" : test,
        message.replaceFirst("(?s) .*", ""),
        top.getFileName(),
        top.getLineNumber());
  }
}
