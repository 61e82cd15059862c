package sample.tour;

import static sample.tour.Rows.INTERRUPTS;
import static sample.tour.Rows.IN_GATEWAY;
import static sample.tour.Rows.LEAKED;
import static sample.tour.Rows.REJECTIONS;
import static sample.tour.Rows.TIMEOUTS;
import static sample.tour.Rows.USED;
import static sample.tour.Rows.VISITORS;
import static sample.tour.Rows.WAITERS;
import static sample.tour.Rows.answered;
import static sample.tour.Rows.harmless;
import static sample.tour.Rows.leaked;
import static sample.tour.Rows.letIn;
import static sample.tour.Rows.meanWait;
import static sample.tour.Rows.refused;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import sample.scene.Scene;

/**
 * What the tour looks for in a scene, and what it says about it.
 *
 * @param lock the agent's name for the scene's lock, as {@link Metrics#of} takes it
 * @param fault the type of finding that the scene's bug must cause
 * @param ripe whether the scene has gone far enough to make its point
 */
record Script(
    String lock,
    Optional<String> fault,
    Predicate<Visit> ripe,
    List<Function<Visit, Row>> rows,
    String reading) {

  private static final String SHOP = "sample.shop.";

  static Script of(Scene scene) {
    return switch (scene) {
      case HEALTHY ->
          new Script(
              SHOP + "PaymentClient.paymentBulkhead",
              Optional.empty(),
              visit -> visit.clients().count(VISITORS) > 0,
              List.of(letIn("/payments"), refused(TIMEOUTS), Rows::inside, Rows::visitors),
              "This is the baseline: permits to spare, nobody refused, and a fast /products.");
      case NO_BULKHEAD ->
          new Script(
              "tomcat:*",
              Optional.empty(),
              visit ->
                  visit.clients().busyThreads() == 200
                      && visit.peak(USED) == 200
                      && visit.increase(IN_GATEWAY) > 0,
              List.of(Rows::busy, Rows::limit, Rows::queued, Rows::blamed, Rows::visitors),
              "All 200 request threads are waiting for an HTTP reply in Gateway.call, so /products queues behind them. No lock is involved.");
      case QUEUE ->
          new Script(
              SHOP + "StockClient.warehouseSlots",
              Optional.empty(),
              visit -> visit.peak(WAITERS) >= 180 && visit.inIncident(),
              List.of(letIn("/stock"), Rows::inside, Rows::threads, Rows::visitors),
              "The limit spares the upstream, but 20 holders and 180 waiters are all 200 threads,"
                  + " so /products still starves.");
      case BULKHEAD ->
          new Script(
              SHOP + "PaymentClient.paymentBulkhead",
              Optional.empty(),
              visit -> visit.clients().count(503) > 0 && visit.clients().count(VISITORS) > 0,
              List.of(
                  letIn("/payments"),
                  refused(TIMEOUTS),
                  Rows::inside,
                  Rows::threads,
                  Rows::visitors),
              "Each timeout is a client's 503 after 100 ms, which frees its thread and keeps"
                  + " /products fast.");
      case OVER_RELEASE ->
          new Script(
              SHOP + "ShippingClient.shippingBulkhead",
              Optional.of("unmatched_release"),
              visit -> visit.clients().upstreamCalls() > 20,
              List.of(
                  letIn("/shipping"),
                  refused(TIMEOUTS),
                  refused("holdup_unmatched_releases_total"),
                  Rows::inside),
              "Each refusal adds a permit, so a limit of 20 soon lets everyone through.");
      case LEAK ->
          new Script(
              SHOP + "TaxClient.taxBulkhead",
              Optional.of("permit_leak"),
              visit -> visit.last(LEAKED) >= 20,
              List.of(letIn("/tax"), leaked("upstream errors", 502), refused(TIMEOUTS)),
              "Each upstream error keeps its permit, and after 20 of them everyone is refused.");
      case CONNECTION_LEAK ->
          new Script(
              "hikari:coupons",
              Optional.of("permit_leak"),
              visit -> visit.last(LEAKED) >= 10,
              List.of(letIn("/coupons"), leaked("unknown coupons", 404), refused(TIMEOUTS)),
              "Each unknown coupon keeps its connection, and after 10 of them HikariCP times everyone out.");
      case EXPORT ->
          new Script(
              SHOP + "InvoiceExporter.invoiceQuota",
              Optional.empty(),
              visit -> visit.clients().count(504) > 8,
              List.of(letIn("/exports"), harmless("exports cancelled", 504), refused(REJECTIONS)),
              "More exports were cancelled than the 8 permits there are, and each permit came"
                  + " back, on another thread.");
      case EXPORT_LEAK ->
          new Script(
              SHOP + "OrderExporter.orderQuota",
              Optional.of("permit_leak"),
              visit -> visit.last(LEAKED) >= 8,
              List.of(letIn("/exports"), leaked("exports cancelled", 504), refused(REJECTIONS)),
              "Each cancelled export keeps its permit; the leak is only suspected, because"
                  + " another thread might yet return it.");
      case LOCK ->
          oneAtATime(
              "ExchangeRates.ratesLock",
              "GET /rates",
              "A 100 ms call takes several times as long, and the rest is waiting for the lock.");
      case SYNCHRONIZED ->
          oneAtATime(
              "PriceList",
              "GET /prices",
              "The same queue forms at a synchronized method, which goes by its class's name.");
      case CHAIN ->
          new Script(
              "hikari:quotes",
              Optional.empty(),
              visit -> visit.links() == 3,
              List.of(letIn("/quotes"), Rows::threads, meanWait("GET /quotes")),
              "The pool looks too small, but the root is three links further down.");
      case COMMON_POOL ->
          new Script(
              "ForkJoinPool.commonPool",
              Optional.empty(),
              visit -> visit.links() > 0 && visit.increase(IN_GATEWAY) > 0,
              List.of(Rows::inside, Rows::limit, Rows::queued, Rows::blamed),
              "supplyAsync with no executor uses the JVM's common pool. Its 3 workers are waiting"
                  + " for HTTP replies, so every other task of the JVM queues behind them.");
      case STARVED ->
          new Script(
              SHOP + "Galleries.resizers",
              Optional.of("deadlock"),
              visit -> visit.last(WAITERS) == 4,
              List.of(Rows::limit, Rows::queued, Rows::longestWait),
              "All 4 workers wait for thumbnails that only they could make. No lock is involved, and the JDK sees no deadlock.");
      case DEADLOCK ->
          new Script(
              SHOP + "Ledger$Account.balanceLock",
              Optional.of("deadlock"),
              visit -> visit.last(WAITERS) == 2,
              List.of(Rows::longestWait, answered("interrupted by the reset", 500, INTERRUPTS)),
              "Each transfer holds one account and waits for the other, until the scene's reset"
                  + " interrupts it.");
    };
  }

  private static Script oneAtATime(String lock, String request, String reading) {
    return new Script(
        SHOP + lock,
        Optional.empty(),
        visit -> visit.peak(WAITERS) > 1,
        List.of(letIn(request), Rows::threads, meanWait(request), Rows::meanHold),
        reading);
  }

  /** Whether a bug that the shop really has accounts for this finding. */
  static boolean explains(Finding finding) {
    return Arrays.stream(Scene.values())
        .map(Script::of)
        .filter(script -> script.lock.equals(finding.lock()))
        .flatMap(script -> script.fault.stream())
        .anyMatch(
            fault ->
                fault.equals(finding.type())
                    // The locks of a deadlock were also taken in opposite orders, and stay held.
                    || (fault.equals("deadlock")
                        && List.of("lock_order", "long_hold").contains(finding.type())));
  }
}
