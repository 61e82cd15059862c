package dev.holdup.lifecycle;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;

/**
 * What one class file's constant pool names.
 *
 * @param classes as in {@code java/lang/System}
 * @param methods as in {@code java/lang/System.setProperty}
 */
record Mentions(Set<String> classes, Set<String> strings, Set<String> methods) {
  private static final int CLASS = 7;
  private static final int STRING = 8;
  private static final int METHOD = 10;

  private static final String SYSTEM = "java/lang/System.";
  private static final String PROPERTIES = "java/util/Properties.";

  static Mentions in(byte[] classFile) {
    Mentions found = new Mentions(new LinkedHashSet<>(), new HashSet<>(), new HashSet<>());
    ClassReader reader = new ClassReader(classFile);
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int item = 1; item < reader.getItemCount(); item++) {
      // Zero for the second half of a long or a double.
      int offset = reader.getItem(item);
      switch (offset == 0 ? 0 : reader.readByte(offset - 1)) {
        case CLASS -> found.classes.add(reader.readUTF8(offset, buffer));
        case STRING -> found.strings.add(reader.readUTF8(offset, buffer));
        case METHOD -> {
          int nameAndType = reader.getItem(reader.readUnsignedShort(offset + 2));
          String owner = reader.readClass(offset, buffer);
          found.methods.add(owner + '.' + reader.readUTF8(nameAndType, buffer));
        }
        default -> {}
      }
    }
    return found;
  }

  /** Whether the class can change a system property or a security property. */
  boolean setsProperties() {
    return calls(SYSTEM, "setProperty", "setProperties")
        || calls("java/security/Security.", "setProperty")
        || (calls(SYSTEM, "getProperties")
            && calls(PROPERTIES, "setProperty", "put", "putIfAbsent", "putAll", "load"));
  }

  /** Whether it may also set some that it does not name, such as all those of a file. */
  boolean copiesProperties() {
    return setsProperties() && calls(PROPERTIES, "load", "putAll");
  }

  private boolean calls(String owner, String... names) {
    for (String name : names) {
      if (methods.contains(owner + name)) {
        return true;
      }
    }
    return false;
  }
}
