package dev.holdup.instrument.code;

import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Names a lock after the field, class or literal that its value is read from or stored in. */
public final class LockNames {
  private static final String OLD_LITERAL = "class$";

  private final ParsedClass home;
  private final Neighbours neighbours;

  public LockNames(ParsedClass home, Neighbours neighbours) {
    this.home = home;
    this.neighbours = neighbours;
  }

  /** {@code Class.field}, if the instruction reads or writes a field that the source declares. */
  public @Nullable String field(@Nullable AbstractInsnNode instruction) {
    FieldInsnNode field = accessed(instruction);
    return field == null || isCompilerGenerated(field)
        ? null
        : dotted(neighbours.declarer(field)) + '.' + field.name;
  }

  /** The field in which the method stores what a call returns, or what some {@code new} makes. */
  @SuppressWarnings("ReferenceEquality") // Instructions are identities.
  public @Nullable String fieldThatStores(
      MethodNode method,
      Flow flow,
      @Nullable MethodInsnNode source,
      Set<AbstractInsnNode> creations) {
    for (AbstractInsnNode store : method.instructions) {
      boolean stores =
          store.getOpcode() == Opcodes.PUTFIELD
              || store.getOpcode() == Opcodes.PUTSTATIC
              || (store instanceof MethodInsnNode call
                  && Provenance.isAccessor(call)
                  && !call.desc.startsWith("()"));
      BasicValue value = stores && flow.reaches(store) ? flow.operand(store, 0) : null;
      boolean ours =
          value != null
              && ((source != null && TracedValue.sourceOf(value) == source)
                  || !Collections.disjoint(creations, TracedValue.creationsOf(value)));
      String field = ours ? field(store) : null;
      if (field != null) {
        return field;
      }
    }
    return null;
  }

  /** The class's name for {@code this} or an enclosing instance; with ".class" for a literal. */
  @SuppressWarnings("ReferenceEquality") // THIS is a marker.
  public @Nullable String type(@Nullable AbstractInsnNode source) {
    if (source == TracedValue.THIS) {
      return dotted(home.name);
    }
    if (source instanceof LdcInsnNode constant && constant.cst instanceof Type literal) {
      return dotted(literal.getInternalName()) + ".class";
    }
    FieldInsnNode field = accessed(source);
    if (field == null) {
      return null;
    }
    if (field.name.startsWith("this$") || field.name.equals("$outer")) {
      return Type.getType(field.desc).getClassName();
    }
    return field.name.startsWith(OLD_LITERAL) ? oldLiteral(field.name) : null;
  }

  /**
   * The class literal that a pre-Java 5 field caches: {@code class$a$B} is {@code a.B.class}. Null
   * for Eclipse's nameless {@code class$0}.
   */
  private @Nullable String oldLiteral(String field) {
    String name = field.substring(OLD_LITERAL.length());
    if (name.equals(home.name.replace('/', '$'))) {
      return dotted(home.name) + ".class";
    }
    return FunctionNames.isNumber(name) ? null : name.replace('$', '.') + ".class";
  }

  private @Nullable FieldInsnNode accessed(@Nullable AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return Provenance.isAccessor(call) || isScalaValue(call) ? neighbours.accessedBy(call) : null;
    }
    return instruction instanceof FieldInsnNode field ? field : null;
  }

  /** Scala reads even a class's own {@code val} through a method of the same name. */
  private boolean isScalaValue(MethodInsnNode call) {
    return home.sourceFile != null
        && home.sourceFile.endsWith(".scala")
        && call.getOpcode() != Opcodes.INVOKESTATIC
        && call.desc.startsWith("()");
  }

  /** Whether the field holds a captured variable, an outer instance or a coroutine's local. */
  private static boolean isCompilerGenerated(FieldInsnNode field) {
    String name = field.name;
    return name.startsWith("$")
        || name.startsWith("val$")
        || name.startsWith(OLD_LITERAL)
        || (name.contains("$") && FunctionNames.isNumber(name.substring(name.lastIndexOf('$') + 1)))
        || field.owner.startsWith("kotlin/jvm/internal/Ref$")
        || field.owner.equals("scala/runtime/ObjectRef");
  }

  public static String dotted(String internalName) {
    return internalName.replace('/', '.');
  }
}
