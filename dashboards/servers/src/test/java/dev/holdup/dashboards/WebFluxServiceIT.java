package dev.holdup.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Launch;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * WebFlux with WebClient and R2DBC. A borrower is named by the code that assembled its pipeline.
 */
class WebFluxServiceIT extends ServiceScenes {
  private static final String POOL = "connectionFactory";
  private static final String OWN = "com.acme.quotes.";

  @Override
  Launch launch(int port) {
    return Service.launch("quotes", port, database, upstream);
  }

  @Override
  List<String> paths() {
    return List.of(
        "/stock/1", "/reserve/2", "/check-out/3", "/reviews/4", "/confirm/5", "/export/csv");
  }

  @Override
  Set<String> pools() {
    return Set.of(POOL, "reactor-netty:payments", "reactor-netty:search");
  }

  @Test
  void aRowLockIsNoLeak() throws Exception {
    play(database.lockRow(1), 12, "/reserve/1");
    pipelinesHaveThePool("the database", "Quotes.reserve");
  }

  @Test
  void norIsASlowUpstreamInsideATransaction() throws Exception {
    play(upstream.hang(), 12, "/check-out/1");
    pipelinesHaveThePool("an HTTP reply", "Quotes.checkOut");
  }

  private void pipelinesHaveThePool(String peer, String method) throws Exception {
    service.stallsWith(
        "requests wait for a connection from "
            + POOL
            + "; its 4 holders are waiting for "
            + peer
            + " in "
            + OWN
            + method);
    service.logs("long_hold", "on " + POOL, OWN + method, "A reactive pipeline is still using it");
    service.alertsWith("HoldupBulkheadSaturated", POOL);
    assertThat(service.alerts()).noneMatch(alert -> alert.contains("netty"));
    assertThat(service.jvm.stderr()).doesNotContain("permit_leak");
  }

  @Test
  void aFullExecutorGoesByItsBeansName() throws Exception {
    play(upstream.hang(), 10, "/confirm/1");
    service.stallsWith(
        "8 tasks wait for a thread of mailExecutor",
        "its 2 threads are waiting for an HTTP reply in com.acme.quotes.Mailer.send(");
    assertThat(service.alerts()).isEmpty();
  }

  @Test
  @Order(LAST - 1)
  void aCallThatBlocksAnEventLoopIsFoundAtItsLine() throws Exception {
    play(upstream.hang(), 1, "/remind/1");
    service.logs("event_loop_blocked", OWN + "Mailer.send(Mailer.java:");
  }

  /** Both leaks last, so they are one scene. */
  @Test
  @Order(LAST)
  void aReplyThatIsNotReadAndAConnectionThatIsNotClosedAreLeaks() throws Exception {
    assertThat(Callers.get(service.port, "/brochure/1")).isEqualTo(200);
    service.logs("permit_leak", "on reactor-netty:search", OWN + "Api.brochureSize(Api.java:48)");

    leakAll();
    service.logs(
        "permit_leak", "on " + POOL, OWN + "Quotes.export(Quotes.java:", "as with usingWhen");
    service.stallsWith(
        POOL + "; its connections were borrowed in " + OWN + "Quotes.export(",
        "no running call is going to close them.");
    service.alertsWith("HoldupPermitLeak", POOL);
  }
}
