package dev.holdup.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.record.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WhereTest {
  private final Places places = new Simulation().recording.places;

  private static StackTraceElement frame(String type, int line) {
    return new StackTraceElement(type, "m", "F.java", line);
  }

  private Where where(List<StackTraceElement> frames) {
    return Where.of(places, null, CallStack.of(frames.toArray(StackTraceElement[]::new)));
  }

  @ParameterizedTest
  @CsvSource({
    "java.util.concurrent.Semaphore, false",
    "io.github.resilience4j.spring6.bulkhead.configure.BulkheadAspect, false",
    "org.springframework.aop.framework.ReflectiveMethodInvocation, false",
    "org.springframework.transaction.interceptor.TransactionInterceptor, false",
    "org.springframework.jdbc.core.JdbcTemplate, false",
    "io.vavr.control.Try, false",
    "com.acme.Reports$$SpringCGLIB$$0, false",
    "com.acme.Reports$$EnhancerByGuice$$7, false",
    "jdk.proxy2.$Proxy41, false",
    "com.acme.Pool$ProxyFactory, true",
    "javax.acme.Own, true"
  })
  void theSiteIsTheApplicationsFirstFrame(String type, boolean own) {
    Where where = where(List.of(frame(type, 1), frame("com.acme.Caller", 2)));
    assertThat(where.function()).isEqualTo((own ? type : "com.acme.Caller") + ".m");
  }

  @Test
  void aDeepStackStillReachesItsSite() {
    List<StackTraceElement> frames = new ArrayList<>();
    IntStream.range(0, 200).forEach(line -> frames.add(frame("reactor.core.Operator", line)));
    IntStream.range(0, 50).forEach(line -> frames.add(frame("com.acme.Caller", line)));
    Where where = where(frames);
    assertThat(where.site()).isEqualTo("com.acme.Caller.m(F.java:0)");
    assertThat(where.stack())
        .hasSize(CallStack.DEPTH)
        .contains(where.site())
        .startsWith("reactor.core.Operator.m(F.java:0)");
  }

  @Test
  void twoCallsShareACallerOnlyIfItMadeThemInOrderAndItself() {
    CallStack[] calls = {inHelper(), inHelper()};
    assertThat(calls[0].sharedCaller(calls[1]).getMethodName()).startsWith("twoCallsShare");
    assertThat(calls[1].sharedCaller(calls[0])).isNull();
    CallStack callback = CompletableFuture.completedFuture(0).thenApply(any -> inHelper()).join();
    assertThat(calls[0].sharedCaller(callback)).isNull();
  }

  @Test
  void equalStacksHaveEqualFingerprints() {
    List<Long> prints = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      prints.add(inHelper().fingerprint());
    }
    assertThat(prints.get(0)).isEqualTo(prints.get(1)).isNotEqualTo(inHelper().fingerprint());
  }

  private static CallStack inHelper() {
    return CallStack.here();
  }
}
