package dev.holdup.libraries.known;

import static dev.holdup.libraries.Library.Trait.KEEPER;
import static dev.holdup.libraries.Library.Trait.POOL_CLIENT;
import static dev.holdup.libraries.adapter.Probe.Position.CALL;
import static dev.holdup.libraries.adapter.Probe.Position.ENTRY;
import static dev.holdup.libraries.adapter.Probe.Purpose.ATTEMPT;
import static dev.holdup.libraries.adapter.Probe.Purpose.BIND;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;
import static dev.holdup.libraries.adapter.Probe.Purpose.FAIL;
import static dev.holdup.libraries.adapter.Probe.Purpose.GRANT;
import static dev.holdup.libraries.adapter.Probe.Purpose.RETURN;
import static dev.holdup.libraries.adapter.Probe.Purpose.TAKE_OVER;

import dev.holdup.base.model.Terms;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.adapter.CallQueue;
import dev.holdup.libraries.adapter.KeyLimits;
import dev.holdup.libraries.adapter.Member;
import dev.holdup.libraries.adapter.PoolAdapter;
import dev.holdup.libraries.adapter.Probe;
import dev.holdup.libraries.adapter.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * OkHttp's dispatcher, which runs so many enqueued calls in all and so many for each host. A call
 * is both the request for a slot and the item. {@code execute()} takes no slot.
 */
public final class OkHttp extends PoolAdapter implements CallQueue {
  private static final String DISPATCHER = "okhttp3.Dispatcher";
  private static final String OLD_CALL = "okhttp3.RealCall$AsyncCall";

  /** From version 4.4 on. */
  private static final String NEW_CALL = "okhttp3.internal.connection.RealCall$AsyncCall";

  /** The call that hands a call with a slot to the dispatcher's executor. */
  private static final String EXECUTE = "execute(Ljava/lang/Runnable;)";

  /** The key of the web sockets, which count against the total alone. Its hash is zero. */
  private static final String NO_HOST = "";

  private static final int MOST_QUEUED = 10_000;

  private final Member clientsDispatcher = new Member("dispatcher");
  private final Member maxRequests = new Member("maxRequests");
  private final Member maxRequestsPerHost = new Member("maxRequestsPerHost");
  private final Member executor = new Member("executorService", "executorServiceOrNull");
  private final Member ready = new Member("readyAsyncCalls");
  private final Member running = new Member("runningAsyncCalls");
  private final Member elements = new Member("elements");
  private final Member realCall = new Member("this$0");
  private final Member callback = new Member("responseCallback");
  private final Member forWebSocket = new Member("forWebSocket");
  private final Member originalRequest = new Member("originalRequest");
  private final Member url = new Member("url");
  private final Member host = new Member("host");

  public static Library library() {
    return new Library(new OkHttp())
        .with(POOL_CLIENT, "okhttp3.", "retrofit2.")
        // A web socket or an event stream is read in its call's callback, until it is closed.
        .with(KEEPER, "okhttp3.internal.ws.", "okhttp3.internal.sse.", "okhttp3.sse.");
  }

  private OkHttp() {
    super(
        "OkHttp's dispatcher",
        List.of(DISPATCHER),
        // A client's builder makes the dispatcher, but it is the client that a field or a bean
        // holds.
        CREATE.in("okhttp3.OkHttpClient", "<init>"),
        ATTEMPT.in(DISPATCHER, "enqueue", "enqueue$okhttp").given(0),
        BIND.in(DISPATCHER, "enqueue", "enqueue$okhttp").given(0).at(ENTRY),
        GRANT.in(DISPATCHER, "enqueue", "promoteCalls").at(CALL).before(EXECUTE).optional(),
        GRANT.in(OLD_CALL, "executeOn").at(CALL).before(EXECUTE).optional(),
        GRANT.in(NEW_CALL, "executeOn").at(CALL).before(EXECUTE),
        FAIL.in(NEW_CALL, "failRejected$okhttp").optional(),
        TAKE_OVER.in(OLD_CALL, "execute", "run"),
        TAKE_OVER.in(NEW_CALL, "run"),
        RETURN.in(DISPATCHER, "finished", "finished$okhttp").given(0),
        RETURN.in(DISPATCHER, "finished").taking("(Ljava/util/Deque;").given(1).optional());
    note(Quirk.NEVER_PARKS, Quirk.LENDS_FOR_LONG, Quirk.LENDS_TO_REQUESTS);
  }

  @Override
  public Terms terms() {
    return Terms.PERMIT;
  }

  @Override
  public boolean describes(Class<?> type) {
    return isA(type, DISPATCHER);
  }

  @Override
  public @Nullable Object pool(Probe probe, @Nullable Object self) {
    return probe.purpose() == CREATE && self != null ? clientsDispatcher.of(self) : self;
  }

  /** One that has no executor yet has never been given a call, and limits nothing. */
  @Override
  public Usage read(Object dispatcher) {
    long total = maxRequests.number(dispatcher);
    long each = maxRequestsPerHost.number(dispatcher);
    List<Usage> hosts = new ArrayList<>();
    for (Map.Entry<String, Long> one : runningByHost(dispatcher).entrySet()) {
      long calls = one.getValue();
      hosts.add(
          one.getKey().equals(NO_HOST)
              ? new Usage(calls + each, calls, each, 0)
              : Usage.of(each, calls));
    }
    return executor.orNull(dispatcher) == null
        ? Usage.of(Usage.UNLIMITED, 0)
        : Usage.ofKeys(total, hosts.isEmpty() ? List.of(Usage.of(each, 0)) : hosts);
  }

  @Override
  public KeyLimits keyLimits(Object dispatcher) {
    return new KeyLimits(
        maxRequests.number(dispatcher),
        maxRequestsPerHost.number(dispatcher),
        Map.of(NO_HOST.hashCode(), Usage.UNLIMITED));
  }

  @Override
  public List<Queued> queued(Object dispatcher) {
    Map<String, Long> byHost = runningByHost(dispatcher);
    long all = byHost.values().stream().mapToLong(Long::longValue).sum();
    List<Queued> queued = new ArrayList<>();
    for (Object call : calls(ready.of(dispatcher), MOST_QUEUED)) {
      String its = key(call);
      long same = byHost.getOrDefault(its, 0L);
      if (!its.equals(NO_HOST) && same >= maxRequestsPerHost.number(dispatcher)) {
        queued.add(new Queued(callback.of(call), its.hashCode(), true, same));
      } else if (all >= maxRequests.number(dispatcher)) {
        queued.add(new Queued(callback.of(call), its.hashCode(), false, all));
      }
    }
    return queued;
  }

  private Map<String, Long> runningByHost(Object dispatcher) {
    Map<String, Long> counts = new HashMap<>();
    for (Object call : calls(running.of(dispatcher), Integer.MAX_VALUE)) {
      String its = key(call);
      counts.put(its, counts.getOrDefault(its, 0L) + 1);
    }
    return counts;
  }

  /** Reads the array of an {@code ArrayDeque}, where a call that is being moved shows twice. */
  private Set<Object> calls(Object deque, int most) {
    Set<Object> calls = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object call : elements.as(Object[].class, deque)) {
      if (call != null && calls.size() < most) {
        calls.add(call);
      }
    }
    return calls;
  }

  @Override
  public String key(Object call) {
    Object real = realCall.of(call);
    return forWebSocket.isIn(real) && forWebSocket.number(real) != 0
        ? NO_HOST
        : host.as(String.class, url.of(originalRequest.of(real)));
  }

  @Override
  public @Nullable Object request(
      Probe probe, @Nullable Object self, @Nullable Object argument, @Nullable Object passed) {
    return probe.purpose() == BIND ? argument : probe.purpose() == GRANT ? passed : self;
  }

  @Override
  public boolean isPending(@Nullable Object result) {
    return true;
  }

  /** A call that has its slot may still wait for a thread of the dispatcher's executor. */
  @Override
  public boolean isInUse(Object call) {
    return true;
  }

  @Override
  public boolean runsIn(StackTraceElement frame) {
    return frame.getClassName().equals(OLD_CALL) || frame.getClassName().equals(NEW_CALL);
  }
}
