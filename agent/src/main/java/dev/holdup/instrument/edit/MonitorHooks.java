package dev.holdup.instrument.edit;

import static org.objectweb.asm.Type.LONG_TYPE;

import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.StackMaps;
import dev.holdup.instrument.code.StackMaps.FrameTypes;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.sites.MethodSites;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.state.site.Site.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Puts the hooks around a method's synchronized blocks, and around its body if it is synchronized.
 * Each level of nesting has two new locals, the monitor and the hooks' token. Every hook call has a
 * guard, which {@link MethodEditor} explains, and nothing else that is added can throw.
 */
final class MonitorHooks {
  private static final int SLOTS_PER_LEVEL = 3;
  private static final List<Object> TOKEN = List.of(Opcodes.LONG);

  /** A site's id, and the first of its level's locals. */
  private record MonitorLocals(int id, int monitor) implements MethodEditor.Exit {
    int token() {
      return monitor + 1;
    }

    Code monitorAndSite() {
      return new Code().load(Code.OBJECT, monitor).site(id);
    }

    @Override
    public Code call(boolean thrown) {
      return monitorAndSite()
          .load(LONG_TYPE, token())
          .hook(Code.MONITORS, "exited", "(Ljava/lang/Object;IJ)V");
    }
  }

  private final MethodSites sites;
  private final List<Block> blocks;
  private final int own;
  private final int firstLocal;

  /**
   * Plans the hooks of one method.
   *
   * @param added receives the types of the new locals
   * @param wanted receives the instructions whose frames will be needed
   */
  MonitorHooks(MethodSites sites, List<Object> added, Set<AbstractInsnNode> wanted)
      throws UnsupportedShape {
    MethodNode method = sites.body().code();
    boolean anyBlock = false;
    for (HookPoint point : sites.points()) {
      anyBlock |= point.site().operation() == Operation.BLOCK;
    }
    this.sites = sites;
    own =
        !sites.points().isEmpty() && sites.points().get(0).site().operation() == Operation.METHOD
            ? 1
            : 0;
    blocks = anyBlock || own == 1 ? Block.in(method, sites.flow()) : List.of();
    firstLocal = method.maxLocals + Code.size(StackMaps.kinds(added));
    int levels = own;
    wanted.add(method.instructions.getFirst());
    for (Block block : blocks) {
      levels = Math.max(levels, own + block.depth);
      wanted.add(block.start);
      wanted.add(block.enter);
      wanted.addAll(block.exits);
    }
    for (int level = 0; level < levels; level++) {
      added.add(StackMaps.OBJECT);
      added.add(Opcodes.LONG);
    }
  }

  /**
   * Inserts the hooks.
   *
   * @param ids the site id of each of {@link MethodSites#points}
   * @param exits receives the exit hook of a synchronized method
   */
  @SuppressWarnings("ReferenceEquality") // Instructions are identities.
  void insert(ParsedClass type, MethodEditor editor, int[] ids, List<MethodEditor.Exit> exits)
      throws UnsupportedShape {
    if (own == 1) {
      MonitorLocals held = new MonitorLocals(ids[0], firstLocal);
      enterMethod(type, editor, held);
      exits.add(held);
    }
    for (Block block : blocks) {
      for (int i = own; i < ids.length; i++) {
        if (sites.points().get(i).instruction() == block.enter) {
          MonitorLocals held =
              new MonitorLocals(ids[i], firstLocal + (own + block.depth - 1) * SLOTS_PER_LEVEL);
          beforeEntry(editor, block, held);
          afterEntry(editor, block.enter, held);
          for (AbstractInsnNode exit : block.exits) {
            exitBlock(editor, exit, held);
          }
        }
      }
    }
  }

  /** Inserts the hook before {@code monitorenter}. Other operands wait in the scratch locals. */
  @SuppressWarnings("ReferenceEquality") // Instructions are identities.
  private static void beforeEntry(MethodEditor editor, Block block, MonitorLocals held)
      throws UnsupportedShape {
    FrameTypes state = editor.maps.before(block.start);
    List<Object> below = belowMonitor(state);
    int copy = editor.scratch + Code.size(StackMaps.kinds(below));
    Code before = new Code().op(Opcodes.DUP).store(Code.OBJECT, held.monitor());
    if (below.isEmpty()) {
      // The monitor stays on the stack, so a NullPointerException still says where it came from.
      before.op(Opcodes.DUP).add(editor.spill(state.stack()));
    } else {
      before.add(editor.spill(state.stack())).load(Code.OBJECT, copy);
    }
    before.add(
        editor.guard(
            held.monitorAndSite().hook(Code.MONITORS, "entering", "(Ljava/lang/Object;I)J"),
            new Code().load(Code.OBJECT, copy).op(Opcodes.LCONST_0),
            state.locals(),
            state.stack(),
            List.of(state.stack().get(below.size()), Opcodes.LONG)));
    before.store(LONG_TYPE, held.token()).clear(copy);
    if (block.start == block.enter) {
      // Paths have just met, so HotSpot no longer knows that this is the local's object.
      before.op(Opcodes.POP).load(Code.OBJECT, block.local);
    }
    editor.method.instructions.insertBefore(block.start, before.list);
  }

  private static void afterEntry(MethodEditor editor, AbstractInsnNode enter, MonitorLocals held)
      throws UnsupportedShape {
    FrameTypes state = editor.maps.before(enter);
    List<Object> below = belowMonitor(state);
    Code after = boundaryAfter(editor.method, enter);
    after.add(
        editor.guard(
            held.monitorAndSite()
                .load(LONG_TYPE, held.token())
                .hook(Code.MONITORS, "entered", "(Ljava/lang/Object;IJ)J"),
            new Code().load(LONG_TYPE, held.token()),
            state.locals(),
            below,
            TOKEN));
    after.store(LONG_TYPE, held.token()).add(editor.reload(below));
    editor.method.instructions.insert(enter, after.list);
  }

  private static void exitBlock(MethodEditor editor, AbstractInsnNode exit, MonitorLocals held)
      throws UnsupportedShape {
    FrameTypes state = editor.maps.before(exit);
    List<Object> below = belowMonitor(state);
    Code after = boundaryAfter(editor.method, exit).add(editor.spill(below));
    after.add(
        editor.guard(held.call(false), new Code(), state.locals(), below, MethodEditor.NOTHING));
    editor.method.instructions.insert(
        exit, after.clear(held.monitor()).add(editor.reload(below)).list);
  }

  /**
   * A label for right after a monitor instruction. The block's own catch-any is moved to start or
   * end there, so that it covers exactly the code that holds the monitor, as the compiler meant.
   */
  @SuppressWarnings("ReferenceEquality") // Labels are identities.
  private static Code boundaryAfter(MethodNode method, AbstractInsnNode instruction) {
    LabelNode boundary = new LabelNode();
    boolean enters = instruction.getOpcode() == Opcodes.MONITORENTER;
    AbstractInsnNode next = instruction.getNext();
    for (; next != null && next.getOpcode() < 0; next = next.getNext()) {
      for (TryCatchBlockNode range : method.tryCatchBlocks) {
        if (enters && range.start == next && range.type == null) {
          range.start = boundary;
        } else if (!enters && range.end == next) {
          range.end = boundary;
        }
      }
    }
    return new Code().add(boundary);
  }

  private void enterMethod(ParsedClass type, MethodEditor editor, MonitorLocals held)
      throws UnsupportedShape {
    Code code = new Code();
    if ((editor.method.access & Opcodes.ACC_STATIC) == 0) {
      code.load(Code.OBJECT, 0);
    } else if (type.majorVersion() >= Opcodes.V1_5) {
      code.add(new LdcInsnNode(Type.getObjectType(type.name)));
    } else {
      code.op(Opcodes.ACONST_NULL);
    }
    code.store(Code.OBJECT, held.monitor());
    Code call =
        held.monitorAndSite().hook(Code.MONITORS, "enteredMethod", "(Ljava/lang/Object;I)J");
    List<Object> locals = editor.maps.before(sites.points().get(0).instruction()).locals();
    code.add(
        editor.guard(call, new Code().op(Opcodes.LCONST_0), locals, MethodEditor.NOTHING, TOKEN));
    editor.atEntry(code.store(LONG_TYPE, held.token()));
  }

  private static List<Object> belowMonitor(FrameTypes state) {
    return new ArrayList<>(state.stack().subList(0, state.stack().size() - 1));
  }
}
