package dev.holdup.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Launch;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** WebFlux with WebClient and R2DBC. No stack shows a borrower, so nobody is named as one. */
class WebFluxServiceIT extends ServiceScenes {
  private static final String POOL = "connectionFactory";
  private static final String NO_LINE = "so its line is not known";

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
    pipelinesHaveThePool();
  }

  @Test
  void norIsASlowUpstreamInsideATransaction() throws Exception {
    play(upstream.hang(), 12, "/check-out/1");
    pipelinesHaveThePool();
  }

  private void pipelinesHaveThePool() throws Exception {
    service.stallsWith(
        "requests wait for " + POOL + "; its permits were taken by reactive pipelines");
    service.logs("long_hold", "on " + POOL, "A reactive pipeline is still at work", NO_LINE);
    service.alertsWith("HoldupBulkheadSaturated", POOL);
    assertThat(service.alerts())
        .noneMatch(alert -> alert.contains("mostly") || alert.contains("netty"));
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
  @Order(LAST)
  void aConnectionThatIsTakenByHandAndNotClosedIsALeak() throws Exception {
    leakAll();
    service.logs("permit_leak", "on " + POOL, "as with usingWhen", NO_LINE);
    service.stallsWith(
        POOL + "; its permits are out, and no running call is going to return them.");
    service.alertsWith("HoldupPermitLeak", POOL);
  }
}
