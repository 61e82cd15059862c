package dev.holdup.libraries.known;

import static dev.holdup.libraries.adapter.Probe.Purpose.CREATE;

import dev.holdup.base.jdk.ThreadInternals;
import dev.holdup.libraries.Library;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.adapter.Member;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Netty's groups of event loops, and its groups of threads for blocking work. Each member of a
 * group has one thread and a queue of its own, so an idle member takes no other's task.
 */
public final class Netty extends ExecutorAdapter {
  private static final String GROUP = "util.concurrent.MultithreadEventExecutorGroup";

  /** The {@code nextWakeupNanos} of an epoll loop that is not in its wait. */
  private static final long AWAKE = -1;

  /** What the fields of a group's member say of its thread. */
  private enum Phase {
    /** It has not started, or is shutting down. */
    STOPPED,
    IDLE,
    BUSY,
    /** It runs or is in native code, and its transport does not note when it waits for events. */
    UNKNOWN
  }

  private final String root;
  private final Member children = new Member("children");
  private final Member terminated = new Member("terminatedChildren");
  private final Member thread = new Member("thread");
  private final Member state = new Member("state");
  private final Member suspends = new Member("supportSuspension");
  private final Member ioHandler = new Member("ioHandler");
  private final Member selector = new Member("selector");
  private final Member unwrappedSelector = new Member("unwrappedSelector");
  private final Member inSelect = new Member("inSelect");
  private final Member nextWakeup = new Member("nextWakeupNanos");
  private final Member taskQueue = new Member("taskQueue");
  private final Member notEmpty = new Member("notEmpty");
  private final NettyQueues queues = new NettyQueues();

  public static Library library() {
    return new Library(
        new Netty("Netty", "io.netty."),
        new Netty("gRPC's copy of Netty", "io.grpc.netty.shaded.io.netty."));
  }

  private Netty(String title, String root) {
    super(title, CREATE.in(root + GROUP, "<init>").taking("(ILjava/util/concurrent/Executor;"));
    this.root = root;
  }

  /** Its threads' prefix, without the numbers of the thread and of the group. */
  @Override
  public @Nullable String name(Object group) {
    for (Object member : members(group)) {
      Thread its = threadOf(member);
      if (its != null) {
        return its.getName().replaceFirst("(?<=.)([-_ #.:]*\\d++){1,2}$", "");
      }
    }
    return null;
  }

  @Override
  public int threads(Object group) {
    Object[] members = members(group);
    int started = 0;
    for (Object member : members) {
      started += threadOf(member) == null ? 0 : 1;
    }
    return terminated.number(group) == members.length ? ENDED : started;
  }

  @Override
  public @Nullable Load read(Object group) {
    if (threads(group) == ENDED) {
      return null;
    }
    List<Worker> busy = new ArrayList<>();
    long idle = 0;
    long started = 0;
    long queued = 0;
    for (Object member : members(group)) {
      Thread its = threadOf(member);
      if (its != null) {
        Object queue = taskQueue.of(member);
        Phase phase = phase(member, its);
        long waiting = queues.size(queue);
        started += queues.taken(queue);
        if (phase == Phase.BUSY || (phase == Phase.UNKNOWN && waiting > 0)) {
          // Its connections' events are not counted, so neither are its turns of work.
          busy.add(new Worker(its, -1));
          queued += waiting;
        } else {
          idle++;
        }
      }
    }
    return new Load(
        members(group).length, busy.size(), queued > 0 ? 0 : idle, started, queued, busy);
  }

  @Override
  public boolean hasEventLoops(Object group) {
    Class<?> member = members(group)[0].getClass();
    // The last has no connections to the network, and is commonly given blocking handlers.
    return isA(member, root + "channel.SingleThreadEventLoop")
        && !isA(member, root + "channel.DefaultEventLoop");
  }

  @Override
  public void forEachAwakeLoop(Object group, Consumer<AwakeLoop> action) {
    for (Object member : members(group)) {
      Thread its = threadOf(member);
      Phase phase = its == null ? Phase.STOPPED : phase(member, its);
      if (its != null && (phase == Phase.BUSY || phase == Phase.UNKNOWN)) {
        action.accept(new AwakeLoop(its, phase == Phase.UNKNOWN));
      }
    }
  }

  @Override
  public boolean isEventLoopCode(String className) {
    return className.startsWith(root);
  }

  private Object[] members(Object group) {
    return children.as(Object[].class, group);
  }

  /** Null also for a member of the application's own making, which may run on any thread. */
  private @Nullable Thread threadOf(Object member) {
    return taskQueue.isIn(member) && thread.orNull(member) instanceof Thread its ? its : null;
  }

  private Phase phase(Object member, Thread its) {
    // Netty 4.2 has two more states before that of a running loop.
    if (state.number(member) != (suspends.isIn(member) ? 4 : 2)) {
      return Phase.STOPPED;
    }
    // In Netty 4.1 the loop is its own handler of I/O.
    Object handler = ioHandler.isIn(member) ? ioHandler.of(member) : member;
    Object nio =
        (unwrappedSelector.isIn(handler) ? unwrappedSelector : selector).ifPresent(handler);
    if (nio != null && inSelect.isIn(nio)) {
      return inSelect.number(nio) != 0 ? Phase.IDLE : Phase.BUSY;
    } else if (nextWakeup.isIn(handler)) {
      return nextWakeup.number(handler) != AWAKE ? Phase.IDLE : Phase.BUSY;
    }
    Object blocker = LockSupport.getBlocker(its);
    Object forTasks = notEmpty.ifPresent(taskQueue.of(member));
    if (blocker != null && (blocker == handler || blocker == forTasks)) {
      return Phase.IDLE;
    }
    return forTasks == null && ThreadInternals.state(its) == Thread.State.RUNNABLE
        ? Phase.UNKNOWN
        : Phase.BUSY;
  }

  /** Tasks pass through a healthy loop's queue all the time, so only an inspection reads that. */
  @Override
  public boolean hasQueue(Object group) {
    for (Object member : members(group)) {
      Object queue = taskQueue.ifPresent(member);
      if (queue != null && notEmpty.isIn(queue) && queues.size(queue) > 0) {
        return true;
      }
    }
    return false;
  }

  /** None is listed: each waits for one thread, and not for whichever of the group's comes free. */
  @Override
  public List<Object> queued(Object group) {
    return List.of();
  }

  @Override
  public boolean isRejection(Object group, @Nullable Throwable thrown) {
    return false;
  }

  @Override
  public String threadMaker(Object group) {
    return root + GROUP;
  }

  @Override
  public boolean isNamedByItsThreads() {
    return true;
  }
}
