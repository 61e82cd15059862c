package dev.holdup.export.profile;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The numbers and the byte strings of a protobuf message. Google's reader is no option: it makes
 * Java 24 and later warn about {@code sun.misc.Unsafe}.
 */
final class ProtoMessage {
  private static final int NUMBER = 0;
  private static final int BYTES = 2;

  private final Map<Long, List<Long>> numbers = new HashMap<>();
  private final Map<Long, List<byte[]>> bytes = new HashMap<>();

  ProtoMessage(byte[] message) {
    ByteBuffer in = ByteBuffer.wrap(message);
    while (in.hasRemaining()) {
      long tag = varint(in);
      long value = varint(in);
      if ((tag & 7) == NUMBER) {
        numbers.computeIfAbsent(tag >> 3, any -> new ArrayList<>()).add(value);
      } else if ((tag & 7) == BYTES && value >= 0 && value <= in.remaining()) {
        byte[] content = new byte[(int) value];
        in.get(content);
        bytes.computeIfAbsent(tag >> 3, any -> new ArrayList<>()).add(content);
      } else {
        throw new IllegalArgumentException("unexpected tag " + tag);
      }
    }
  }

  private static long varint(ByteBuffer in) {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte part = in.get();
      value |= (part & 0x7FL) << shift;
      if (part >= 0) {
        return value;
      }
    }
  }

  List<Long> numbers(long field) {
    return numbers.getOrDefault(field, List.of());
  }

  List<byte[]> bytes(long field) {
    return bytes.getOrDefault(field, List.of());
  }
}
