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
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Names what a frame makes or uses, as {@link dev.holdup.state.site.SiteFinder#name} describes. */
public final class CallerNames {
  private CallerNames() {}

  static String of(
      byte[] bytes,
      ClassFiles files,
      StackTraceElement frame,
      StackTraceElement callee,
      boolean made)
      throws UnsupportedShape {
    ParsedClass type =
        new ParsedClass(bytes, new ParsedClass.Named(List.of(frame.getMethodName())));
    Neighbours neighbours = new Neighbours(type, files);
    LockNames names = new LockNames(type, neighbours);
    for (MethodBody body : type.bodies) {
      MethodInsnNode call = call(body.code(), frame.getLineNumber(), callee);
      String field = call == null ? null : field(type, body.code(), call, names, made);
      if (field != null) {
        return field;
      }
    }
    return new FunctionNames(neighbours).of(type, frame.getMethodName()) + "()";
  }

  /** Finds the call of the callee on a line, or on any line if an attach has erased the number. */
  private static @Nullable MethodInsnNode call(
      MethodNode method, int wanted, StackTraceElement callee) {
    int line = -1;
    for (AbstractInsnNode instruction : method.instructions) {
      line = instruction instanceof LineNumberNode number ? number.line : line;
      if ((wanted < 0 || line == wanted)
          && instruction instanceof MethodInsnNode call
          && call.name.equals(callee.getMethodName())
          && (!call.name.equals("<init>")
              || LockNames.dotted(call.owner).equals(callee.getClassName()))) {
        return call;
      }
    }
    return null;
  }

  /**
   * The field that stores the call's result, or else the field that its receiver came from: a
   * method may create a pool inside its receiver.
   */
  private static @Nullable String field(
      ParsedClass type, MethodNode method, MethodInsnNode call, LockNames names, boolean made)
      throws UnsupportedShape {
    Flow flow = new Flow(type.name, method, call.owner);
    if (!flow.reaches(call)) {
      return null;
    }
    BasicValue receiver = call.getOpcode() == Opcodes.INVOKESTATIC ? null : flow.receiver(call);
    Set<AbstractInsnNode> creations =
        receiver != null && call.name.equals("<init>")
            ? TracedValue.creationsOf(receiver)
            : Set.of();
    String stored = made ? names.fieldThatStores(method, flow, call, creations) : null;
    return stored != null || receiver == null
        ? stored
        : names.field(TracedValue.sourceOf(receiver));
  }
}
