package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.state.site.Site.Operation;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * Finds the methods that lock, straight from a class file's bytes. It runs for every class that the
 * application loads, and nearly all have none, so it builds nothing and decodes few strings.
 * Monitors leave no trace in the constant pool, and an operand can look like an opcode, so it steps
 * through the instructions.
 */
public final class ClassScan implements ParsedClass.Picker {
  private static final int METHOD_REF = 10;
  private static final int INTERFACE_METHOD_REF = 11;
  private static final int METHOD_HANDLE = 15;
  private static final int LDC_W = 19;
  private static final int ALOAD_0 = 42;
  private static final int WIDE = 196;

  /** Each instruction's length by opcode, sixteen a row. Zero stands for a length that varies. */
  private static final String LENGTHS =
      "1111111111111111"
          + "2323322222111111"
          + "1111111111111111"
          + "1111112222211111"
          + "1111111111111111"
          + "1111111111111111"
          + "1111111111111111"
          + "1111111111111111"
          + "1111311111111111"
          + "1111111113333333"
          + "3333333332001111"
          + "1133333335532311"
          + "3311043355";

  private final ClassReader reader;
  private final LockCalls calls;
  private final char[] buffer;
  private final BitSet lockRefs = new BitSet();
  private final BitSet unlockRefs = new BitSet();
  private final BitSet borrowRefs = new BitSet();
  private final BitSet locking = new BitSet();
  private final int[] codeSizes;
  private boolean lockHandles;
  private boolean needsHooks;
  private boolean hasCalls;
  private boolean locksThis;
  private boolean locksItsClass;

  public ClassScan(ClassReader reader, LockCalls calls) {
    this.reader = reader;
    this.calls = calls;
    this.buffer = new char[reader.getMaxStringLength()];
    scanConstants();
    int at = reader.header + 6;
    at += 2 + 2 * reader.readUnsignedShort(at);
    int fields = reader.readUnsignedShort(at);
    at += 2;
    for (int field = 0; field < fields; field++) {
      at = skipMember(at);
    }
    codeSizes = new int[reader.readUnsignedShort(at)];
    at += 2;
    for (int method = 0; method < codeSizes.length; method++) {
      scanMethod(method, at);
      at = skipMember(at);
    }
  }

  public boolean found() {
    return !locking.isEmpty();
  }

  /** Whether anything needs a hook. Native methods and calls of {@code unlock} alone do not. */
  public boolean needsHooks() {
    return needsHooks;
  }

  /** Whether all that locks is synchronized methods and blocks. */
  public boolean hasOnlyMonitors() {
    return !hasCalls;
  }

  /** The names of the class's own monitors that it locks: of its instances, and of the class. */
  public List<String> ownMonitors(String className) {
    List<String> names = new ArrayList<>();
    if (locksThis) {
      names.add(className);
    }
    if (locksItsClass) {
      names.add(className + ".class");
    }
    return names;
  }

  /** Methods are numbered in the order of the class file. */
  @Override
  public boolean picks(int method, String name) {
    return locking.get(method);
  }

  public int codeSize(int method) {
    return codeSizes[method];
  }

  private void scanConstants() {
    for (int item = 1; item < reader.getItemCount(); item++) {
      int at = reader.getItem(item);
      int tag = at == 0 ? 0 : reader.readByte(at - 1);
      if (tag == METHOD_REF || tag == INTERFACE_METHOD_REF) {
        Operation operation = mayMatter(at) ? operation(at) : null;
        if (operation != null) {
          (operation == Operation.UNLOCK ? unlockRefs : lockRefs).set(item);
          borrowRefs.set(item, operation == Operation.BORROW);
        }
      } else if (tag == METHOD_HANDLE && isOnInstance(reader.readByte(at))) {
        int ref = reader.getItem(reader.readUnsignedShort(at + 1));
        lockHandles |= operation(ref) == Operation.LOCK;
      }
    }
  }

  static boolean isOnInstance(int handleKind) {
    return handleKind == Opcodes.H_INVOKEVIRTUAL || handleKind == Opcodes.H_INVOKEINTERFACE;
  }

  /** Quickly filters a method reference: a constructor by its class, any other by its name. */
  private boolean mayMatter(int at) {
    int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
    int initial = reader.readByte(reader.getItem(reader.readUnsignedShort(nameAndType)) + 2);
    return calls
        .names()
        .mayHave(
            reader, initial == '<' ? reader.getItem(reader.readUnsignedShort(at)) : nameAndType);
  }

  /** The operation of a method reference. A {@code wait} that needs a hook counts as a block. */
  private @Nullable Operation operation(int at) {
    int nameAndType = reader.getItem(reader.readUnsignedShort(at + 2));
    String name = reader.readUTF8(nameAndType, buffer);
    String descriptor = reader.readUTF8(nameAndType + 2, buffer);
    return calls.isTimedWait(name, descriptor)
        ? Operation.BLOCK
        : calls.operation(
            reader.readClass(at, buffer),
            name,
            descriptor,
            reader.readByte(at - 1) == INTERFACE_METHOD_REF,
            reader.readClass(reader.header + 2, buffer),
            reader.readClass(reader.header + 4, buffer));
  }

  private int skipMember(int start) {
    int at = start + 8;
    for (int left = reader.readUnsignedShort(start + 6); left > 0; left--) {
      at += 6 + reader.readInt(at + 2);
    }
    return at;
  }

  private void scanMethod(int method, int start) {
    int access = reader.readUnsignedShort(start);
    boolean flagged = calls.monitors() && (access & Opcodes.ACC_SYNCHRONIZED) != 0;
    boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
    locksThis |= flagged && !isStatic;
    locksItsClass |= flagged && isStatic;
    // A native synchronized method has a site, but no code to hook.
    locking.set(method, flagged);
    int at = start + 8;
    for (int left = reader.readUnsignedShort(start + 6); left > 0; left--) {
      if ("Code".equals(reader.readUTF8(at, buffer))) {
        codeSizes[method] = reader.readInt(at + 10);
        if (hasHook(method, at + 14, isStatic) || flagged) {
          locking.set(method);
          needsHooks = true;
        }
      }
      at += 6 + reader.readInt(at + 2);
    }
  }

  /** Whether the method's code needs a hook. Also picks the method if it only unlocks. */
  private boolean hasHook(int method, int code, boolean isStatic) {
    boolean hooks = false;
    // Where the last three instructions began, a short each. A block loads, copies and stores its
    // monitor.
    long recent = 0;
    for (int bci = 0; bci < codeSizes[method]; ) {
      int opcode = reader.readByte(code + bci);
      if (opcode >= Opcodes.INVOKEVIRTUAL
          && opcode <= Opcodes.INVOKEINTERFACE
          && (opcode != Opcodes.INVOKESTATIC
              || borrowRefs.get(reader.readUnsignedShort(code + bci + 1)))) {
        int ref = reader.readUnsignedShort(code + bci + 1);
        if (lockRefs.get(ref) || unlockRefs.get(ref)) {
          hasCalls = true;
          hooks |= lockRefs.get(ref);
          locking.set(method);
        }
      } else if (opcode == Opcodes.INVOKEDYNAMIC && lockHandles) {
        hasCalls = true;
        hooks = true;
      } else if (opcode == Opcodes.MONITORENTER && calls.monitors()) {
        hooks = true;
        noteMonitor(code + (char) (recent >>> 32), isStatic);
      }
      recent = recent << 16 | bci;
      int length = LENGTHS.charAt(opcode) - '0';
      int next = length > 0 ? bci + length : afterVarying(opcode, code, bci);
      if (next <= bci) {
        throw new IllegalArgumentException("malformed switch at " + bci);
      }
      bci = next;
    }
    return hooks;
  }

  /** Notes whether the instruction that loads a block's monitor loads the class or its instance. */
  private void noteMonitor(int at, boolean isStatic) {
    int opcode = reader.readByte(at);
    locksThis |= opcode == ALOAD_0 && !isStatic;
    if (opcode == Opcodes.LDC || opcode == LDC_W) {
      int item = opcode == LDC_W ? reader.readUnsignedShort(at + 1) : reader.readByte(at + 1);
      locksItsClass |= item == reader.readUnsignedShort(reader.header + 2);
    }
  }

  private int afterVarying(int opcode, int code, int bci) {
    if (opcode == WIDE) {
      return bci + (reader.readByte(code + bci + 1) == Opcodes.IINC ? 6 : 4);
    }
    int table = (bci + 4) & ~3;
    int first = reader.readInt(code + table + 4);
    return opcode == Opcodes.LOOKUPSWITCH
        ? table + 8 + 8 * first
        : table + 12 + 4 * (reader.readInt(code + table + 8) - first + 1);
  }
}
