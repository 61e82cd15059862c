package dev.holdup.libraries.known;

import static dev.holdup.libraries.Fields.UNSAFE;
import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;

import dev.holdup.libraries.Fields;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.Member;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Kotlin's {@code Dispatchers.IO}: a limit and a queue in front of the blocking threads of a {@link
 * CoroutineScheduler}. A thread does not say whose task it runs, so all the blocking ones are
 * listed, those of a {@code limitedParallelism} view too.
 */
final class CoroutineIo extends ExecutorAdapter {
  /** From version 1.6 on. It keeps the limit and the queue in a static field's object. */
  private static final String FACADE = "kotlinx.coroutines.scheduling.DefaultIoScheduler";

  private static final String LIMITING = "kotlinx.coroutines.scheduling.LimitingDispatcher";

  private final Member name = new Member("name");
  private final Member parallelism = new Member("parallelism");
  private final Member running =
      new Member("runningWorkers", "runningWorkers$volatile", "inFlightTasks");
  private final Member queue = new Member("queue");
  private final Member mode = new Member("taskMode");
  private final Member parent = new Member("dispatcher");
  private final Member scheduler = new Member("coroutineScheduler");
  private final CoroutineQueues queues = new CoroutineQueues();
  private final CoroutineScheduler schedulers;
  private final Map<Object, WeakReference<Object>> limiters = new WeakHashMap<>();

  CoroutineIo(CoroutineScheduler schedulers) {
    super("Kotlin's Dispatchers.IO", CREATE.in(FACADE, "<init>"), CREATE.in(LIMITING, "<init>"));
    this.schedulers = schedulers;
  }

  private static boolean isFacade(Object dispatcher) {
    return isA(dispatcher.getClass(), FACADE);
  }

  /** The object with the limit and the queue. Null while the facade's class is initialised. */
  private @Nullable Object limiter(Object dispatcher) {
    if (!isFacade(dispatcher)) {
      return dispatcher;
    } else if (UNSAFE.shouldBeInitialized(dispatcher.getClass())) {
      return null;
    }
    synchronized (limiters) {
      return limiters.computeIfAbsent(dispatcher, any -> new WeakReference<>(behind(any))).get();
    }
  }

  /** Falls back on the facade itself, whose missing fields then show an unknown version. */
  private static Object behind(Object facade) {
    for (Field field : Fields.declared(facade.getClass())) {
      if (field.getName().equals("default") && Modifier.isStatic(field.getModifiers())) {
        return UNSAFE.getReference(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field));
      }
    }
    return facade;
  }

  @Override
  public @Nullable String name(Object dispatcher) {
    if (isFacade(dispatcher)) {
      return "Dispatchers.IO";
    }
    return name.ifPresent(dispatcher) instanceof String given ? given : null;
  }

  @Override
  public boolean isSkippedInNames(String className) {
    return super.isSkippedInNames(className) || className.startsWith("kotlinx.coroutines.");
  }

  @Override
  public boolean isReachedFromThreads() {
    return false;
  }

  /**
   * It has no threads of its own, and no hook would meet it again, so it never counts as unused.
   */
  @Override
  public int threads(Object dispatcher) {
    return 1;
  }

  @Override
  public Load read(Object dispatcher) {
    Object limiter = limiter(dispatcher);
    if (limiter == null) {
      return new Load(1, 0, 0, 0, 0, List.of());
    }
    long limit = parallelism.number(limiter);
    long busy = Math.min(limit, running.number(limiter));
    Object tasks = queue.of(limiter);
    long started = queues.add(dispatcher, queues.taken(tasks));
    return new Load(limit, busy, limit - busy, started, queues.size(tasks), workers(dispatcher));
  }

  private List<Worker> workers(Object dispatcher) {
    if (!isFacade(dispatcher)) {
      return schedulers.working(scheduler.of(parent.of(dispatcher)), mode.number(dispatcher) != 0);
    }
    Object shared = schedulers.defaultBeside(dispatcher);
    return shared == null ? List.of() : schedulers.working(shared, true);
  }

  @Override
  public boolean hasQueue(Object dispatcher) {
    Object limiter = limiter(dispatcher);
    return limiter != null
        && running.number(limiter) >= parallelism.number(limiter)
        && !queues.isEmpty(queue.of(limiter));
  }

  @Override
  public List<Object> queued(Object dispatcher) {
    Object limiter = limiter(dispatcher);
    return limiter == null ? List.of() : queues.tasks(queue.of(limiter));
  }

  @Override
  public boolean isRejection(Object dispatcher, @Nullable Throwable thrown) {
    return false;
  }

  @Override
  public String threadMaker(Object dispatcher) {
    return FACADE;
  }
}
