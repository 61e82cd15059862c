package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.FunctionNames;
import dev.holdup.instrument.code.LockNames;
import dev.holdup.instrument.code.Neighbours;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.ParsedClass.MethodBody;
import dev.holdup.instrument.code.TracedValue;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.libraries.KnownLibraries;
import dev.holdup.libraries.Library.SemaphoreOwner;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Finds and names the sites of one class. It changes nothing. */
@SuppressWarnings("ReferenceEquality") // TracedValue.THIS is a marker.
public final class SiteReader {
  private static final String STRING = "Ljava/lang/String;";

  private final ParsedClass type;
  private final LockCalls calls;
  private final LockNames locks;
  private final FunctionNames functions;
  private final String className;
  private final @Nullable SemaphoreOwner owner;
  private boolean shrinksItself;

  private SiteReader(ParsedClass type, LockCalls calls, ClassFiles files) {
    Neighbours neighbours = new Neighbours(type, files);
    this.type = type;
    this.calls = calls;
    this.locks = new LockNames(type, neighbours);
    this.functions = new FunctionNames(neighbours);
    this.className = LockNames.dotted(type.name);
    this.owner = KnownLibraries.owner(className);
  }

  /**
   * The sites of one class.
   *
   * @param methods the methods whose values can be followed
   * @param unreadable the methods whose values cannot
   * @param monitors the monitor sites of unreadable and native methods
   */
  public record ClassSites(
      List<MethodSites> methods, List<MethodBody> unreadable, List<Site> monitors) {}

  public static ClassSites read(ParsedClass type, LockCalls calls, ClassFiles files) {
    SiteReader reader = new SiteReader(type, calls, files);
    ClassSites found = new ClassSites(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    List<Walk> walks = new ArrayList<>();
    for (MethodBody body : type.bodies) {
      try {
        if (body.offsets().isEmpty()) {
          reader.addMonitors(body, found.monitors);
        } else {
          walks.add(reader.new Walk(body, new Flow(type.name, body.code(), calls.created())));
        }
      } catch (UnsupportedShape e) {
        found.unreadable.add(body);
        reader.addMonitors(body, found.monitors);
      }
    }
    for (Walk walk : walks) {
      found.methods.add(walk.sites());
    }
    return found;
  }

  /** Adds the monitor sites that flags and opcodes show, without following values. */
  private void addMonitors(MethodBody body, List<Site> monitors) {
    MethodNode method = body.code();
    int line = firstLine(method.instructions.getFirst());
    if (isSynchronized(method)) {
      monitors.add(monitor(method, Operation.METHOD, line, 0));
    }
    int count = 0;
    for (AbstractInsnNode instruction : method.instructions) {
      line = instruction instanceof LineNumberNode number ? number.line : line;
      if (instruction.getOpcode() == Opcodes.MONITORENTER && calls.monitors()) {
        monitors.add(monitor(method, Operation.BLOCK, line, body.offsets().get(count)));
      }
      count += instruction.getOpcode() >= 0 ? 1 : 0;
    }
  }

  private Site monitor(MethodNode method, Operation operation, int line, int bci) {
    String function = functions.of(type, method.name);
    String lock = operation == Operation.METHOD ? ownMonitor(method) : function + "()";
    return new Site(
        operation,
        lock,
        false,
        className,
        method.name,
        method.desc,
        function,
        type.sourceFile,
        line,
        bci,
        Site.Resize.NEVER,
        null);
  }

  private boolean isSynchronized(MethodNode method) {
    return calls.monitors()
        && (method.access & Opcodes.ACC_SYNCHRONIZED) != 0
        && !method.name.startsWith("<");
  }

  private String ownMonitor(MethodNode method) {
    return (method.access & Opcodes.ACC_STATIC) != 0 ? className + ".class" : className;
  }

  /** The first line number at or after an instruction, or -1. */
  public static int firstLine(@Nullable AbstractInsnNode from) {
    for (AbstractInsnNode at = from; at != null; at = at.getNext()) {
      if (at instanceof LineNumberNode number) {
        return number.line;
      }
    }
    return -1;
  }

  private static @Nullable Integer constant(@Nullable AbstractInsnNode source) {
    if (source instanceof IntInsnNode push) {
      return push.operand;
    }
    if (source instanceof LdcInsnNode load && load.cst instanceof Integer value) {
      return value;
    }
    int opcode = source == null ? Opcodes.NOP : source.getOpcode();
    return opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5
        ? Integer.valueOf(opcode - Opcodes.ICONST_0)
        : null;
  }

  /** A pass over one method. */
  private final class Walk {
    private final MethodBody body;
    private final MethodNode method;
    private final Flow flow;
    private final String function;
    private final List<HookPoint> points = new ArrayList<>();
    private final List<MethodInsnNode> timedWaits = new ArrayList<>();
    private boolean shrinks;
    private boolean constructed;
    private int line;
    private int bci;

    Walk(MethodBody body, Flow flow) {
      this.body = body;
      this.method = body.code();
      this.flow = flow;
      this.function = functions.of(type, method.name);
      this.constructed = !method.name.equals("<init>");
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof MethodInsnNode call
            && call.name.equals("reducePermits")
            && operation(call) != null) {
          shrinks = true;
          shrinksItself |= TracedValue.sourceOf(flow.receiver(call)) == TracedValue.THIS;
        }
      }
    }

    MethodSites sites() {
      line = firstLine(method.instructions.getFirst());
      if (isSynchronized(method)) {
        add(method.instructions.getFirst(), Operation.METHOD, null, ownMonitor(method), null);
      }
      int count = 0;
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof LineNumberNode number) {
          line = number.line;
        } else if (instruction.getOpcode() >= 0) {
          bci = body.offsets().get(count++);
          if (flow.reaches(instruction)) {
            visit(instruction);
          }
        }
      }
      return new MethodSites(body, flow, points, timedWaits);
    }

    private void visit(AbstractInsnNode instruction) {
      if (instruction.getOpcode() == Opcodes.MONITORENTER && calls.monitors()) {
        addUse(instruction, Operation.BLOCK, flow.operand(instruction, 0));
      } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
        visitReference(dynamic);
      } else if (instruction instanceof MethodInsnNode call
          && calls.borrows().matches(call.owner, call.name, type.name)) {
        // A delegating method must not overwrite the site that its caller announced.
        if (!call.name.equals(method.name)) {
          add(call, Operation.BORROW, null, null, null);
        }
      } else if (instruction instanceof MethodInsnNode call
          && call.getOpcode() != Opcodes.INVOKESTATIC) {
        visitCall(call);
      }
    }

    private void visitCall(MethodInsnNode call) {
      BasicValue receiver = flow.receiver(call);
      boolean onThis = TracedValue.sourceOf(receiver) == TracedValue.THIS;
      constructed |= onThis && call.name.equals("<init>");
      Operation operation = operation(call);
      if (calls.isTimedWait(call.name, call.desc)) {
        timedWaits.add(call);
      } else if (operation == Operation.CREATE) {
        addCreation(call, TracedValue.creationsOf(receiver));
      } else if (operation != null && !isOverridesOwnCall(call)) {
        addUse(call, operation, receiver);
      }
    }

    private Site.Resize resize(AbstractInsnNode at, Operation operation) {
      if (owner != null && owner.resizers().contains(method.name)) {
        return Site.Resize.ALWAYS;
      } else if (operation == Operation.RELEASE && at instanceof MethodInsnNode call) {
        boolean grows = shrinksItself && call.desc.equals("(I)V") && !method.name.equals("release");
        return shrinks || grows ? Site.Resize.UNLESS_RETURNING : RefillShapes.of(call);
      }
      return Site.Resize.NEVER;
    }

    /** Whether an override calls {@code super}. Its caller has already announced the real site. */
    private boolean isOverridesOwnCall(MethodInsnNode call) {
      return call.getOpcode() == Opcodes.INVOKESPECIAL && call.name.equals(method.name);
    }

    private void visitReference(InvokeDynamicInsnNode dynamic) {
      Handle target = FunctionNames.lambdaTarget(dynamic);
      if (target == null
          || !ClassScan.isOnInstance(target.getTag())
          || Type.getArgumentCount(dynamic.desc) != 1) {
        return;
      }
      Operation operation =
          operation(target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
      // A semaphore needs no such site: the hooks inside the JDK hear all its calls.
      if (operation == Operation.LOCK) {
        addUse(dynamic, operation, flow.operand(dynamic, 0));
      }
    }

    private void addUse(AbstractInsnNode at, Operation operation, BasicValue lock) {
      AbstractInsnNode source = TracedValue.sourceOf(lock);
      boolean permits = operation == Operation.ACQUIRE || operation == Operation.RELEASE;
      add(at, operation, locks.field(source), permits ? null : locks.type(source), null);
    }

    private void addCreation(MethodInsnNode call, Set<AbstractInsnNode> creations) {
      if (creations.isEmpty()) {
        return; // A subclass calls its super constructor.
      }
      int arguments = Type.getArgumentCount(call.desc);
      Integer permits =
          call.owner.equals(LockCalls.SEMAPHORE) && arguments > 0
              ? constant(TracedValue.sourceOf(flow.operand(call, arguments - 1)))
              : null;
      add(
          call,
          Operation.CREATE,
          locks.fieldThatStores(method, flow, null, creations),
          null,
          permits);
    }

    private void add(
        AbstractInsnNode at,
        Operation operation,
        @Nullable String field,
        @Nullable String otherName,
        @Nullable Integer permits) {
      String lock = field != null ? field : otherName != null ? otherName : function + "()";
      Site site =
          new Site(
              operation,
              lock,
              field != null,
              className,
              method.name,
              method.desc,
              function,
              type.sourceFile,
              line,
              bci,
              resize(at, operation),
              permits);
      points.add(new HookPoint(at, site, label(at)));
    }

    private @Nullable FieldInsnNode label(AbstractInsnNode at) {
      String name = owner == null ? null : owner.nameField();
      FieldNode field = name == null ? null : Neighbours.field(type, name, STRING);
      return field != null
              && (field.access & Opcodes.ACC_STATIC) == 0
              && (method.access & Opcodes.ACC_STATIC) == 0
              && constructed
              && TracedValue.sourceOf(flow.before(at).getLocal(0)) == TracedValue.THIS
          ? new FieldInsnNode(Opcodes.GETFIELD, type.name, name, STRING)
          : null;
    }

    private @Nullable Operation operation(MethodInsnNode call) {
      return call.getOpcode() != Opcodes.INVOKESTATIC && flow.reaches(call)
          ? operation(call.owner, call.name, call.desc, call.itf)
          : null;
    }

    private @Nullable Operation operation(
        String target, String name, String descriptor, boolean isInterface) {
      return calls.operation(target, name, descriptor, isInterface, type.name, type.superName);
    }
  }
}
