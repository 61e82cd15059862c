package dev.holdup.instrument.code;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A class as a tree, with only the methods that were picked. */
public final class ParsedClass extends ClassNode {
  /**
   * One method.
   *
   * @param index its place among all the methods of the class file
   * @param offsets the bytecode index of each instruction, labels and frames aside
   */
  public record MethodBody(int index, MethodNode code, List<Integer> offsets) {}

  /** Says which methods to read. */
  public interface Picker {
    boolean picks(int index, String name);
  }

  /** Picks the methods with any of these names, or all if there are none. */
  public record Named(Collection<String> names) implements Picker {
    @Override
    public boolean picks(int index, String name) {
      return names.isEmpty() || names.contains(name);
    }
  }

  public final List<MethodBody> bodies = new ArrayList<>();
  final byte[] bytes;

  private final Picker picker;
  private int visited;

  public ParsedClass(byte[] bytes, Picker picker) {
    super(Opcodes.ASM9);
    this.bytes = bytes;
    this.picker = picker;
    new ClassReader(bytes) {
      @Override
      protected void readBytecodeInstructionOffset(int offset) {
        bodies.get(bodies.size() - 1).offsets().add(offset);
      }
    }.accept(this, ClassReader.EXPAND_FRAMES);
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    int index = visited++;
    if (!picker.picks(index, name)) {
      return null;
    }
    MethodNode code = new MethodNode(access, name, descriptor, signature, exceptions);
    bodies.add(new MethodBody(index, code, new ArrayList<>()));
    return code;
  }

  public int majorVersion() {
    return version & 0xFFFF;
  }
}
