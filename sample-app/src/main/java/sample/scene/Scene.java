package sample.scene;

import static java.time.Duration.ofMillis;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import sample.load.Crowd;
import sample.load.Load;
import sample.upstream.Upstream;

/** A situation for the shop: how slow its upstream is, and who calls it. */
public enum Scene {
  HEALTHY("A quick upstream behind a bulkhead", 10),
  NO_BULKHEAD("A slow upstream and no limit", 1200),
  QUEUE("A slow upstream behind a plain acquire()", 1200),
  BULKHEAD("A slow upstream behind tryAcquire(100 ms)", 1200),
  OVER_RELEASE("A release() in a finally that also runs when refused", 1200),
  LEAK("A release() skipped on an exception", 10),
  CONNECTION_LEAK("A close() skipped on an exception", 10),
  EXPORT("A quota returned when the work ends, even if cancelled", 150),
  EXPORT_LEAK("A quota lost when the export is cancelled", 150),
  LOCK("A ReentrantLock held across the upstream call", 100),
  SYNCHRONIZED("A synchronized method that calls the upstream", 100),
  CHAIN("A pool, a future and a lock in a row before the upstream", 300),
  COMMON_POOL("Blocking calls on the common ForkJoinPool", 600),
  STARVED("Tasks that wait for tasks queued behind them", 700),
  DEADLOCK("Transfers that lock two accounts in opposite orders", 300);

  private final String title;
  private final int upstreamMillis;

  Scene(String title, int upstreamMillis) {
    this.title = title;
    this.upstreamMillis = upstreamMillis;
  }

  /** The scene with this {@link #id}, in any letter case. */
  public static Scene named(String id) {
    for (Scene scene : values()) {
      if (scene.id().equalsIgnoreCase(id.strip())) {
        return scene;
      }
    }
    String known = Arrays.stream(values()).map(Scene::id).collect(Collectors.joining(", "));
    throw new IllegalArgumentException("No scene is called '" + id + "'. There are: " + known);
  }

  /** The scenes in a list with commas, or every scene for {@code all}. */
  public static List<Scene> listed(String ids) {
    return ids.strip().equalsIgnoreCase("all")
        ? List.of(values())
        : Arrays.stream(ids.split(",")).filter(id -> !id.isBlank()).map(Scene::named).toList();
  }

  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }

  Duration upstreamLatency() {
    return ofMillis(upstreamMillis);
  }

  /** The bean that this scene leaves damaged. */
  Optional<String> damages() {
    return switch (this) {
      case OVER_RELEASE -> Optional.of("shipping");
      case LEAK -> Optional.of("tax");
      case CONNECTION_LEAK -> Optional.of("coupons");
      case EXPORT_LEAK -> Optional.of("orders");
      case DEADLOCK -> Optional.of("ledger");
      default -> Optional.empty();
    };
  }

  /** The scene's clients. Those that make a call fail or cancel one pause for {@code pace}. */
  List<Crowd> crowds(Duration pace) {
    // Visitors come once the others are all there, so that their times are those of the scene.
    Crowd visitors = Crowd.of(2, "GET /products").after(Load.RAMP.plusMillis(200));
    return switch (this) {
      case HEALTHY -> List.of(Crowd.of(8, "POST /payments"), visitors);
      case NO_BULKHEAD -> List.of(Crowd.of(300, "GET /reviews"), visitors);
      case QUEUE -> List.of(Crowd.of(220, "GET /stock"), visitors);
      case BULKHEAD ->
          List.of(Crowd.of(220, "POST /payments").backingOff(Duration.ofSeconds(1)), visitors);
      case OVER_RELEASE -> List.of(Crowd.of(50, "GET /shipping"));
      case LEAK ->
          List.of(
              Crowd.of(8, "GET /tax?country=NL"),
              Crowd.of(1, "GET /tax?country=" + Upstream.UNKNOWN_COUNTRY).pausing(pace));
      case CONNECTION_LEAK ->
          List.of(
              Crowd.of(8, "GET /coupons?code=WELCOME"),
              Crowd.of(1, "GET /coupons?code=EXPIRED").pausing(pace));
      case EXPORT -> exporters("POST /exports/invoices", pace);
      case EXPORT_LEAK -> exporters("POST /exports/orders", pace);
      case LOCK -> List.of(Crowd.of(8, "GET /rates"));
      case SYNCHRONIZED -> List.of(Crowd.of(8, "GET /prices"));
      case CHAIN -> List.of(Crowd.of(14, "GET /quotes"));
      case COMMON_POOL -> List.of(Crowd.of(12, "GET /suggestions"));
      case STARVED -> List.of(Crowd.of(4, "GET /galleries"));
      case DEADLOCK ->
          List.of(
              Crowd.of(1, "POST /transfers?from=north&to=south"),
              Crowd.of(1, "POST /transfers?from=south&to=north"));
    };
  }

  private static List<Crowd> exporters(String request, Duration pace) {
    return List.of(
        Crowd.of(2, request).pausing(ofMillis(200)),
        Crowd.of(1, request + "?deadlineMillis=20").pausing(pace));
  }
}
