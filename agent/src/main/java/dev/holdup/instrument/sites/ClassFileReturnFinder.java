package dev.holdup.instrument.sites;

import dev.holdup.base.model.Kind;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.code.LockNames;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.libraries.DeclaredMethods;
import dev.holdup.state.site.ReturnFinder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Looks for a release in a method's class file. It recognises acquires and releases by name, and
 * reads code from top to bottom. Only the first one counts, since a release that follows another
 * acquire belongs to that acquire.
 *
 * <p>An instance is for one thread, and keeps the classes that it has read: use it briefly.
 */
public final class ClassFileReturnFinder implements ReturnFinder {
  /** How many calls deep the application's own methods are followed. */
  private static final int DEPTH = 3;

  private static final Set<String> TASK_METHODS = Set.of("run", "call", "get", "compute");

  /** Closing a socket, a channel, an executor or a whole pool gives nothing back. */
  private static final Pattern CLOSES =
      Pattern.compile("(?!java/(net|nio|util/concurrent)/).*(?<!DataSource|Pool)\\.close");

  private enum Effect {
    NONE,
    TAKES,
    RETURNS
  }

  /** The names of the methods that acquire and that release one kind of resource. */
  private record Calls(Pattern take, Pattern giveBack) {
    static final Calls PERMITS = of("acquire.*|tryAcquire.*", "release.*|onComplete");
    static final Calls LOCKS = of("(try)?([lL]|[rR]eadL|[wW]riteL)ock(Interruptibly)?", "unlock.*");
    static final Calls OBJECTS =
        of(
            "getConnection|borrowObject|getResource",
            "(close|release|return|recycle|invalidate|commit|rollback|completeTransaction).+"
                + "|release|recycle|commit|rollback");

    static Calls of(String take, String giveBack) {
      return new Calls(Pattern.compile(take), Pattern.compile(giveBack));
    }

    static Calls of(Kind kind) {
      return kind == Kind.SEMAPHORE ? PERMITS : kind == Kind.POOL ? OBJECTS : LOCKS;
    }
  }

  private final Function<String, Optional<Class<?>>> classes;
  private final Map<String, List<MethodNode>> methods = new HashMap<>();

  /**
   * Creates a finder.
   *
   * @param classes finds a loaded class by its name
   */
  public ClassFileReturnFinder(Function<String, Optional<Class<?>>> classes) {
    this.classes = classes;
  }

  @Override
  public boolean returnsLater(StackTraceElement frame, Wanted wanted) {
    return lineOf(frame)
        .anyMatch(
            line ->
                line.handlers().anyMatch(block -> returns(Cleanups.upToExit(block.handler), wanted))
                    // The line's own acquire, if it has one, is the one that is out.
                    || line.instructions().anyMatch(one -> returns(Stream.of(one), wanted))
                    || returns(line.rest(), wanted));
  }

  @Override
  public boolean releasesWithoutAcquiring(StackTraceElement frame, Wanted wanted) {
    return returnsLater(frame, wanted)
        && lineOf(frame).anyMatch(line -> firstEffect(line.above(), wanted, DEPTH) != Effect.TAKES);
  }

  @Override
  public boolean hasFinallySince(StackTraceElement frame, int since) {
    return lineOf(frame)
        .anyMatch(
            line ->
                line.handlers()
                    .filter(
                        block -> block.type == null && SiteReader.firstLine(block.start) > since)
                    .flatMap(block -> Cleanups.upToExit(block.handler))
                    // The handler of a synchronized block calls nothing.
                    .anyMatch(MethodInsnNode.class::isInstance));
  }

  @Override
  public boolean makesCallback(StackTraceElement frame, Wanted wanted) {
    return lineOf(frame)
        .flatMap(line -> codeOf(line.method))
        .anyMatch(one -> makesCallback(one, wanted));
  }

  @Override
  public boolean entrustsTo(String cleaner, StackTraceElement frame, Wanted wanted) {
    return lineOf(frame)
        .flatMap(line -> Cleanups.calls(from(line.start)))
        .map(call -> LockNames.dotted(call.owner))
        .filter(wanted::isOwn)
        .flatMap(owner -> methodsOf(owner).stream())
        .filter(method -> method.name.equals(cleaner))
        .flatMap(ClassFileReturnFinder::codeOf)
        .anyMatch(one -> returns(Stream.of(one), wanted) || makesCallback(one, wanted));
  }

  private boolean makesCallback(AbstractInsnNode instruction, Wanted wanted) {
    if (instruction instanceof InvokeDynamicInsnNode lambda) {
      return Stream.of(lambda.bsmArgs)
          .anyMatch(
              argument ->
                  argument instanceof Handle body
                      && (body.getName().startsWith("lambda$")
                          ? effectInside(call(body), wanted, DEPTH) == Effect.RETURNS
                          : effect(call(body), wanted, DEPTH) == Effect.RETURNS));
    }
    if (instruction.getOpcode() != Opcodes.NEW) {
      return false;
    }
    String type = LockNames.dotted(((TypeInsnNode) instruction).desc);
    boolean anonymous = type.matches(".*\\$\\d+");
    return wanted.isOwn(type)
        && methodsOf(type).stream()
            .filter(method -> anonymous || TASK_METHODS.contains(method.name))
            .anyMatch(method -> returns(codeOf(method), wanted));
  }

  private static MethodInsnNode call(Handle handle) {
    return new MethodInsnNode(
        Opcodes.INVOKEVIRTUAL, handle.getOwner(), handle.getName(), handle.getDesc());
  }

  private boolean returns(Stream<AbstractInsnNode> code, Wanted wanted) {
    return firstEffect(code, wanted, DEPTH) == Effect.RETURNS;
  }

  private Effect firstEffect(Stream<AbstractInsnNode> code, Wanted wanted, int depth) {
    return Cleanups.calls(code)
        .map(call -> effect(call, wanted, depth))
        .filter(effect -> effect != Effect.NONE)
        .findFirst()
        .orElse(Effect.NONE);
  }

  private Effect effect(MethodInsnNode call, Wanted wanted, int depth) {
    Calls calls = Calls.of(wanted.kind());
    String owner = LockNames.dotted(call.owner);
    if (calls.giveBack.matcher(call.name).matches()
        || CLOSES.matcher(call.owner + '.' + call.name).matches()
        || (wanted.kind() == Kind.POOL && DeclaredMethods.isRelease(owner + '.' + call.name))) {
      return Effect.RETURNS;
    }
    // ReadWriteLock's readLock() only gives a view, and StampedLock's gives a stamp.
    if (calls.take.matcher(call.name).matches() && !call.desc.endsWith("Lock;")) {
      return Effect.TAKES;
    }
    return depth > 0 && wanted.isOwn(owner) ? effectInside(call, wanted, depth - 1) : Effect.NONE;
  }

  private Effect effectInside(MethodInsnNode call, Wanted wanted, int depth) {
    return methodsOf(LockNames.dotted(call.owner)).stream()
        .filter(method -> method.name.equals(call.name) && method.desc.equals(call.desc))
        .findFirst()
        .map(method -> firstEffect(codeOf(method), wanted, depth))
        .orElse(Effect.NONE);
  }

  /** Where a line begins in a method. */
  private record SourceLine(MethodNode method, LineNumberNode start) {
    Stream<AbstractInsnNode> above() {
      return codeOf(method).limit(method.instructions.indexOf(start));
    }

    Stream<AbstractInsnNode> instructions() {
      return from(start.getNext()).takeWhile(one -> !(one instanceof LineNumberNode));
    }

    Stream<AbstractInsnNode> rest() {
      return from(start.getNext()).dropWhile(one -> !(one instanceof LineNumberNode));
    }

    Stream<TryCatchBlockNode> handlers() {
      return Cleanups.handlersAround(method, start);
    }
  }

  /**
   * The code of a frame's line. It can be in several places, if a statement spans lines or the
   * compiler has copied a {@code finally}.
   */
  private Stream<SourceLine> lineOf(StackTraceElement frame) {
    return methodsOf(frame.getClassName()).stream()
        .filter(method -> method.name.equals(frame.getMethodName()))
        .flatMap(
            method ->
                codeOf(method)
                    .filter(
                        one -> one instanceof LineNumberNode at && at.line == frame.getLineNumber())
                    .map(one -> new SourceLine(method, (LineNumberNode) one)));
  }

  private static Stream<AbstractInsnNode> codeOf(MethodNode method) {
    return from(method.instructions.getFirst());
  }

  private static Stream<AbstractInsnNode> from(AbstractInsnNode first) {
    return Stream.iterate(first, Objects::nonNull, AbstractInsnNode::getNext);
  }

  private List<MethodNode> methodsOf(String className) {
    return methods.computeIfAbsent(
        className, name -> classes.apply(name).map(ClassFileReturnFinder::read).orElse(List.of()));
  }

  private static List<MethodNode> read(Class<?> type) {
    try (ClassFiles files = new ClassFiles(type.getProtectionDomain())) {
      byte[] bytes = files.of(type);
      return bytes == null
          ? List.of()
          : new ParsedClass(bytes, new ParsedClass.Named(List.of()))
              .bodies.stream().map(ParsedClass.MethodBody::code).toList();
    } catch (RuntimeException e) {
      return List.of(); // Too new, malformed, or its loader has been closed.
    }
  }
}
