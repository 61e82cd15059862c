package dev.holdup.state.site;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.libraries.known.Spring;
import dev.holdup.record.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WhereTest {
  private final Places places = new Simulation().parts.places;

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
    "org.unheard.of.Client, false",
    "com.acme.Reports$$SpringCGLIB$$FastClass$$0, false",
    "com.acme.Order$HibernateProxy, false",
    "jdk.proxy2.$Proxy41, false",
    "com.acme.Pool$ProxyFactory, true"
  })
  void theSiteIsTheApplicationsFirstFrame(String type, boolean own) {
    Where where = where(List.of(frame(type, 1), frame("com.acme.Caller", 2)));
    assertThat(where.function()).isEqualTo((own ? type : "com.acme.Caller") + ".m");
  }

  @ParameterizedTest
  @ValueSource(strings = {"$$SpringCGLIB$$0", "$$EnhancerByGuice$$7", "_Subclass"})
  void aProxysFrameStandsForTheMethodThatItGuards(String suffix) {
    Where where = where(List.of(frame("com.acme.Reports" + suffix, -1), frame("com.acme.Api", 2)));

    assertThat(where.function()).isEqualTo("com.acme.Reports.m");
    assertThat(where.stack()).startsWith(where.site());
  }

  @Test
  void withNoneOfTheApplicationTheFirstFrameOutsideTheWrappersStandsIn() {
    Where where =
        where(
            List.of(frame("io.vavr.Try", 1), frame("org.unheard.A", 2), frame("org.unheard.B", 3)));

    assertThat(where.function()).isEqualTo("org.unheard.A.m");
  }

  @Test
  void anAsyncMethodIsNamedAlthoughNoFrameShowsIt() throws NoSuchMethodException {
    StackTraceElement[] frames = {
      frame("org.hibernate.Session", 1),
      new StackTraceElement(Spring.ASYNC_CLASS, Spring.ASYNC_TASK, null, 2)
    };
    assertThat(CallStack.enterAsync(WhereTest.class.getDeclaredMethod("inHelper"))).isTrue();
    CallStack inside = CallStack.of(Thread.currentThread(), frames);
    CallStack.leaveAsync();
    CallStack after = CallStack.of(Thread.currentThread(), frames);

    assertThat(Where.of(places, null, inside).function()).endsWith("WhereTest.inHelper");
    assertThat(Where.of(places, null, after).function()).isEqualTo("org.hibernate.Session.m");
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
