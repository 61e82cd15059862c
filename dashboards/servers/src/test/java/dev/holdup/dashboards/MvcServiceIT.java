package dev.holdup.dashboards;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Launch;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Spring MVC with JPA and open-in-view, on platform threads. */
class MvcServiceIT extends ServiceScenes {
  private static final String OWN = "com.acme.orders.";
  private static final String POOL = "hikari:orders";

  @Override
  Launch launch(int port) {
    return Service.launch("orders", port, database, upstream);
  }

  @Override
  List<String> paths() {
    return List.of(
        "/stock/1",
        "/reserve/2",
        "/check-out/3",
        "/cancel/4",
        "/write-off/5",
        "/reviews/6",
        "/confirm/7",
        "/export/csv");
  }

  @Override
  Set<String> pools() {
    return Set.of(
        POOL,
        "reactor-netty:http",
        "resilience4j.bulkhead:reviews",
        OWN + "Gateway.mail",
        "tomcat-connections:http-nio-127.0.0.1-" + service.port);
  }

  @Test
  void aRowLockNamesTheTransactionalMethod() throws Exception {
    play(database.lockRow(1), 12, "/reserve/1");
    poolIsHeldBy("Orders.reserve", "the database", "Orders.reserve(Orders.java:");
  }

  @Test
  void soDoesOneInAnAsyncMethod() throws Exception {
    play(database.lockRow(1), 1, "/write-off/1");
    poolIsHeldBy(
        "Notifications.writeOff", "the database", "Notifications.writeOff(Notifications.java:");
  }

  @Test
  void aSlowUpstreamInsideATransactionNamesBoth() throws Exception {
    play(upstream.hang(), 12, "/check-out/1");
    poolIsHeldBy("Orders.checkOut", "an HTTP reply", "Gateway.charge(Gateway.java:");
  }

  @Test
  void soDoesOneThatWebClientBlocksOn() throws Exception {
    play(upstream.hang(), 12, "/cancel/1");
    poolIsHeldBy("Orders.cancel", "an HTTP reply", "Gateway.refund(Gateway.java:");
  }

  @Test
  void soDoesOneThatOpenInViewKeepsAConnectionThrough() throws Exception {
    play(upstream.hang(), 12, "/buy/1");
    poolIsHeldBy("Api.buy", "an HTTP reply", "Gateway.charge(Gateway.java:");
  }

  private void poolIsHeldBy(String borrower, String peer, String line) throws Exception {
    String doing = "waiting for " + peer + " in " + OWN + line;
    service.stallsWith(
        "threads wait for a connection from " + POOL + "; its 4 holders are " + doing);
    service.logs("long_hold (suspected) on " + POOL + " at " + OWN + borrower, "is now " + doing);
    service.alertsWith(
        "HoldupBulkheadSaturated", POOL, "They wait mostly behind " + OWN + borrower + '.');
    assertThat(service.jvm.stderr()).doesNotContain("permit_leak");
  }

  @Test
  void aBulkheadThatNeverWaitsNamesItsHolders() throws Exception {
    play(upstream.hang(), 8, "/reviews/1");
    service.stallsWith(
        "resilience4j.bulkhead:reviews has refused",
        "its 4 holders are waiting for an HTTP reply in " + OWN + "Gateway.reviews(");
    service.alertsWith(
        "HoldupBulkheadRefusing", "It is held mostly by " + OWN + "Gateway.reviews.");
  }

  @Test
  void aFullExecutorGoesByItsBeansName() throws Exception {
    play(upstream.hang(), 1, "/confirm/1");
    service.stallsWith(
        "tasks wait for a thread of mailExecutor",
        "its 2 threads are waiting for an HTTP reply in " + OWN + "Gateway.mail(");
    assertThat(service.jvm.metrics().of("holdup_permits_limit", "mailExecutor")).isEqualTo(2);
    assertThat(service.alerts()).isEmpty();
  }

  @Test
  @Order(LAST)
  void theStallTheFindingAndTheAlertAgreeOnALeak() throws Exception {
    String line = OWN + "Exports.export(Exports.java:";
    leakAll();
    service.stallsWith(POOL + "; its connections were borrowed in " + line);
    service.logs("permit_leak", "on " + POOL + " at " + line);
    service.stallsWith(line, "and no running call is going to close them.");
    service.alertsWith("HoldupPermitLeak", OWN + "Exports.export on ", "borrowed from " + POOL);
  }
}
