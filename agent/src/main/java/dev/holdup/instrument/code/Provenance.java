package dev.holdup.instrument.code;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;

/** Follows each value's {@link TracedValue} through locals, casts and calls that hand it on. */
final class Provenance extends BasicInterpreter {
  private static final Set<String> VIEWS =
      Set.of("readLock", "writeLock", "asReadLock", "asWriteLock", "asReadWriteLock");

  private final String created;

  Provenance(String created) {
    super(ASM9);
    this.created = created;
  }

  /** Whether a compiler wrote the called method, to reach a private member from another class. */
  static boolean isAccessor(MethodInsnNode call) {
    return call.getOpcode() == INVOKESTATIC && call.name.startsWith("access$");
  }

  @Override
  public BasicValue newParameterValue(boolean isInstanceMethod, int local, Type type) {
    return isInstanceMethod && local == 0 ? from(TracedValue.THIS, newValue(type)) : newValue(type);
  }

  @Override
  public BasicValue newOperation(AbstractInsnNode instruction) throws AnalyzerException {
    BasicValue value = super.newOperation(instruction);
    if (instruction instanceof TypeInsnNode type) {
      return type.desc.equals(created)
          ? new TracedValue(value.getType(), null, Set.of(type))
          : value;
    }
    return switch (instruction.getOpcode()) {
      case ACONST_NULL -> from(TracedValue.ANY, value);
      case JSR -> value;
      default -> from(instruction, value);
    };
  }

  @Override
  public @Nullable BasicValue unaryOperation(AbstractInsnNode instruction, BasicValue operand)
      throws AnalyzerException {
    return switch (instruction.getOpcode()) {
      case CHECKCAST -> operand;
      case GETFIELD -> from(instruction, super.unaryOperation(instruction, operand));
      default -> super.unaryOperation(instruction, operand);
    };
  }

  @Override
  public @Nullable BasicValue naryOperation(
      AbstractInsnNode instruction, List<? extends BasicValue> operands) throws AnalyzerException {
    BasicValue result = super.naryOperation(instruction, operands);
    if (!(instruction instanceof MethodInsnNode call) || result == null || !result.isReference()) {
      return result;
    }
    if (!operands.isEmpty() && operands.get(0).isReference() && handsOn(call)) {
      return operands.get(0);
    }
    // Before Java 5 a class literal is a cached field, filled by this call when it is null.
    return from(call.name.equals("class$") ? TracedValue.ANY : call, result);
  }

  private static boolean handsOn(MethodInsnNode call) {
    return call.getOpcode() == INVOKESTATIC
        ? call.name.equals("requireNonNull") || call.name.equals("checkNotNull")
        : call.desc.startsWith("()") && VIEWS.contains(call.name);
  }

  @Override
  public BasicValue merge(BasicValue old, BasicValue added) {
    return TracedValue.merge(old, added);
  }

  private static BasicValue from(AbstractInsnNode source, BasicValue value) {
    return new TracedValue(value.getType(), source, Set.of());
  }
}
