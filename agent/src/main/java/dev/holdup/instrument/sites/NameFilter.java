package dev.holdup.instrument.sites;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import org.objectweb.asm.ClassReader;

/** Rejects most constant pool strings, undecoded, by their length and first and last byte. */
final class NameFilter {
  private final long[] bits = new long[256];

  NameFilter(Collection<String> names) {
    for (String name : names) {
      byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
      bits[word(bytes[0], bytes[bytes.length - 1])] |= 1L << bytes.length;
    }
  }

  private static int word(int first, int last) {
    return (31 * first + last) & 0xFF;
  }

  /** Whether the string whose constant pool index is at this offset may be one of the names. */
  boolean mayHave(ClassReader reader, int offset) {
    int text = reader.getItem(reader.readUnsignedShort(offset));
    int length = reader.readUnsignedShort(text);
    int word = word(reader.readByte(text + 2), reader.readByte(text + 1 + length));
    return (bits[word] >>> length & 1) != 0;
  }
}
