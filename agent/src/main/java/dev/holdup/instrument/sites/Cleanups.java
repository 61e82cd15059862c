package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.FunctionNames;
import dev.holdup.instrument.code.LockNames;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.TracedValue;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.libraries.DeclaredMethods;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Cleanup.Level;
import dev.holdup.state.site.Divergence.Point;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Reads from a running method's code whether it will give back what one of its earlier calls took.
 *
 * <p>A later call counts if it is about the same thing as that earlier one, the <em>acquire</em>:
 * it is given the object that the acquire returned or, where that returned none, it goes to the
 * same receiver. So closing a file or the pool itself does not hide a leak. A path that goes
 * through the acquire again does not count either, since what it returns is the next permit.
 */
@SuppressWarnings("ReferenceEquality") // Instructions are identities.
final class Cleanups {
  /** How libraries name the calls that end a loan, or a transaction or request that has one. */
  private static final Pattern GIVES_BACK =
      Pattern.compile(
          "(close|release|return|recycle|discard|abort|invalidate|commit|rollback).*"
              + "|completeTransaction.*|.*AfterCompletion|afterAccess|onComplete");

  /** The names of acquires that return no object, and that {@link #GIVES_BACK} calls end. */
  private static final Pattern TAKES = Pattern.compile("(try)?[aA]cquire.*|drainPermits|begin.*");

  private static final Set<String> STORES = Set.of("<init>", "add", "offer", "push", "put", "set");

  private final MethodNode method;
  private final Flow flow;
  private final Cleanup.Question question;
  private final Map<AbstractInsnNode, Integer> lines = new HashMap<>();
  private final Map<AbstractInsnNode, Integer> offsets = new HashMap<>();
  private final List<MethodInsnNode> calls;
  private final @Nullable MethodInsnNode acquire;

  private Cleanups(ParsedClass.MethodBody body, Flow flow, Cleanup.Question question) {
    this.method = body.code();
    this.flow = flow;
    this.question = question;
    int line = -1;
    for (AbstractInsnNode at : method.instructions) {
      line = at instanceof LineNumberNode number ? number.line : line;
      lines.put(at, line);
      if (at.getOpcode() >= 0) {
        offsets.put(at, body.offsets().get(offsets.size()));
      }
    }
    calls = calls(Stream.of(method.instructions.toArray()).filter(flow::reaches)).toList();
    Point earlier = question.divergence().earlier();
    acquire = earlier == null ? null : callsAt(earlier).stream().findFirst().orElse(null);
  }

  /** Answers the question. A frame does not say which overload it is in, so all are read. */
  static Cleanup read(byte[] classFile, Cleanup.Question question) throws UnsupportedShape {
    Point now = question.divergence().now();
    ParsedClass type =
        new ParsedClass(classFile, new ParsedClass.Named(List.of(now.frame().getMethodName())));
    Cleanup best = null;
    for (ParsedClass.MethodBody body : type.bodies) {
      if (!body.offsets().isEmpty()) {
        Cleanups reader = new Cleanups(body, new Flow(type.name, body.code(), ""), question);
        for (MethodInsnNode call : reader.currentCalls(now)) {
          best = reader.from(call).or(best == null ? Cleanup.NONE : best);
        }
      }
    }
    return best == null ? Cleanup.UNKNOWN : best;
  }

  /** The calls that a frame may be in. Without line numbers, the callee's name has to do. */
  private List<MethodInsnNode> callsAt(Point point) {
    List<MethodInsnNode> onLine =
        calls.stream().filter(call -> point.line() < 0 || line(call) == point.line()).toList();
    List<MethodInsnNode> exact =
        onLine.stream()
            .filter(
                call ->
                    call.name.equals(point.callee())
                        || Objects.equals(offsets.get(call), point.bci()))
            .toList();
    return exact.isEmpty() ? onLine : exact;
  }

  /** The calls that the frame may be in now. The acquire is left out if another call fits too. */
  private List<MethodInsnNode> currentCalls(Point now) {
    List<MethodInsnNode> all =
        acquire == null && question.divergence().earlier() != null ? List.of() : callsAt(now);
    return all.size() > 1 ? all.stream().filter(call -> call != acquire).toList() : all;
  }

  private Cleanup from(MethodInsnNode now) {
    Set<AbstractInsnNode> ahead = ahead(now);
    boolean stored = isStored();
    List<MethodInsnNode> returns =
        calls(Stream.concat(Stream.of(now), ahead.stream())).filter(this::returnsIt).toList();
    boolean several =
        returns.stream().anyMatch(call -> call.desc.equals("(I)V") || ahead(call).contains(call));
    // If the thread is in the acquire again, a single release ahead belongs to the new permit.
    Level level =
        acquire != null && !returns.isEmpty() && (several || now != acquire)
            ? Level.LATER
            : isUsing(now, ahead) ? Level.IN_USE : Level.NONE;
    for (TryCatchBlockNode block : handlersAround(method, now).toList()) {
      boolean afterAcquire = acquire == null || index(acquire) < index(block.start);
      Collection<AbstractInsnNode> handler = handler(block);
      if (afterAcquire && calls(handler.stream()).anyMatch(call -> guards(block, call))) {
        return new Cleanup(Level.ALWAYS, several || stored);
      } else if ((stored || question.bySession()) && handler.stream().anyMatch(this::closesAny)) {
        level = Level.LATER;
        several |= stored;
      }
    }
    return new Cleanup(level, several);
  }

  /** The instructions that can run after {@code first}, up to the acquire. */
  private Set<AbstractInsnNode> ahead(AbstractInsnNode first) {
    return reached(first, true);
  }

  private Set<AbstractInsnNode> reached(AbstractInsnNode first, boolean byExceptions) {
    Set<AbstractInsnNode> reached = new HashSet<>();
    Deque<AbstractInsnNode> next = new ArrayDeque<>(List.of(first));
    while (!next.isEmpty()) {
      AbstractInsnNode at = next.remove();
      Stream.concat(
              flow.successors(at).stream(), byExceptions ? flow.handlers(at).stream() : Stream.of())
          .filter(one -> one != acquire && reached.add(one))
          .forEach(next::add);
    }
    return reached;
  }

  /**
   * A handler's code. A {@code finally} ends by rethrowing, but a {@code catch} may run on into
   * other code, so it is cut at its first exit.
   */
  private Collection<AbstractInsnNode> handler(TryCatchBlockNode block) {
    return block.type == null
        ? reached(block.handler, false)
        : upToExit(block.handler).filter(flow::reaches).toList();
  }

  /** The try blocks that cover an instruction, in the order in which the JVM tries them. */
  static Stream<TryCatchBlockNode> handlersAround(MethodNode method, AbstractInsnNode instruction) {
    InsnList code = method.instructions;
    int at = code.indexOf(instruction);
    return method.tryCatchBlocks.stream()
        .filter(block -> code.indexOf(block.start) <= at && at < code.indexOf(block.end));
  }

  /** The code from here down to the first {@code throw} or {@code return}. */
  static Stream<AbstractInsnNode> upToExit(AbstractInsnNode first) {
    return Stream.iterate(
        first,
        at -> at != null && at.getOpcode() != Opcodes.ATHROW && !Flow.isReturn(at.getOpcode()),
        AbstractInsnNode::getNext);
  }

  private boolean returnsIt(MethodInsnNode call) {
    return call != acquire
        && (question.releaseLines().contains(line(call))
            || (givesBack(call)
                && (isGivenTheObject(call)
                    || (hasSameReceiver(call)
                        && TAKES.matcher(Objects.requireNonNull(acquire).name).matches()))));
  }

  /** Whether a call in a handler releases. In a {@code finally}, its name does not matter. */
  private boolean guards(TryCatchBlockNode block, MethodInsnNode call) {
    if (acquire == null) {
      // Every call of a Semaphore has a site, so one on another line is another semaphore's.
      return block.type == null
          && (returnsIt(call) || (givesBack(call) && isWrappersRelease(call)));
    }
    return returnsIt(call)
        || ((block.type == null || givesBack(call))
            && (isGivenTheObject(call) || hasSameReceiver(call)));
  }

  private static boolean isWrappersRelease(MethodInsnNode call) {
    return !call.owner.equals(LockCalls.SEMAPHORE) && !call.name.startsWith("close");
  }

  /** Whether it closes something other than the pool, by a call or a method reference. */
  private boolean closesAny(AbstractInsnNode at) {
    Handle target =
        at instanceof InvokeDynamicInsnNode dynamic ? FunctionNames.lambdaTarget(dynamic) : null;
    return target != null
        ? GIVES_BACK.matcher(target.getName()).matches()
        : at instanceof MethodInsnNode call
            && givesBack(call)
            && (question.bySession() || acquire == null || !call.owner.equals(acquire.owner));
  }

  /** Whether the acquired object is passed to the current call, or to one in the same loop. */
  private boolean isUsing(MethodInsnNode now, Set<AbstractInsnNode> ahead) {
    return now != acquire
        && (isGivenTheObject(now)
            || calls(ahead.stream())
                .anyMatch(call -> isGivenTheObject(call) && ahead(call).contains(now)));
  }

  /**
   * Whether the object goes into a field, an array or another object, where it cannot be followed.
   */
  private boolean isStored() {
    return Stream.of(method.instructions.toArray())
        .filter(flow::reaches)
        .anyMatch(
            at ->
                switch (at.getOpcode()) {
                  case Opcodes.PUTFIELD, Opcodes.PUTSTATIC, Opcodes.AASTORE -> isTheObject(at, 0);
                  default ->
                      at instanceof MethodInsnNode call
                          && STORES.contains(call.name)
                          && isAnyTheObject(call, Type.getArgumentCount(call.desc));
                });
  }

  private boolean isGivenTheObject(MethodInsnNode call) {
    int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    return isAnyTheObject(call, Type.getArgumentCount(call.desc) + receivers);
  }

  private boolean isAnyTheObject(MethodInsnNode call, int operands) {
    return IntStream.range(0, operands).anyMatch(depth -> isTheObject(call, depth));
  }

  /** Whether an operand is what the acquire returned, or was got from that by further calls. */
  private boolean isTheObject(AbstractInsnNode at, int depth) {
    return TracedValue.sourceOf(flow.operand(at, depth)) instanceof MethodInsnNode source
        && (source == acquire || (index(source) < index(at) && isGivenTheObject(source)));
  }

  /**
   * Whether the call has the same receiver as an acquire that returns no object. Two fields of one
   * type are different receivers.
   */
  private boolean hasSameReceiver(MethodInsnNode call) {
    if (acquire == null
        || Type.getReturnType(acquire.desc).getSort() == Type.OBJECT
        || !call.owner.equals(acquire.owner)) {
      return false;
    }
    String one = receiverField(call);
    String other = receiverField(acquire);
    return one == null || other == null || one.equals(other);
  }

  private @Nullable String receiverField(MethodInsnNode call) {
    return call.getOpcode() != Opcodes.INVOKESTATIC
            && TracedValue.sourceOf(flow.receiver(call)) instanceof FieldInsnNode field
        ? field.name
        : null;
  }

  private static boolean givesBack(MethodInsnNode call) {
    return GIVES_BACK.matcher(call.name).matches()
        || DeclaredMethods.isRelease(LockNames.dotted(call.owner) + '.' + call.name);
  }

  static Stream<MethodInsnNode> calls(Stream<AbstractInsnNode> code) {
    return code.filter(MethodInsnNode.class::isInstance).map(MethodInsnNode.class::cast);
  }

  private int line(AbstractInsnNode at) {
    return lines.getOrDefault(at, -1);
  }

  private int index(AbstractInsnNode at) {
    return method.instructions.indexOf(at);
  }
}
