package dev.holdup.export.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdup.base.log.Log;
import dev.holdup.base.model.Profile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import one.proto.Proto;

/**
 * The gzipped message of pprof's {@code profile.proto}. Each frame is one location and function.
 */
public final class Pprof {
  // The fields of a Profile.
  private static final int SAMPLE_TYPE = 1;
  private static final int SAMPLE = 2;
  private static final int LOCATION = 4;
  private static final int FUNCTION = 5;
  private static final int STRING = 6;
  private static final int TIME = 9;

  // The fields of the messages inside it.
  private static final int ID = 1;
  private static final int TYPE = 1;
  private static final int UNIT = 2;
  private static final int LOCATIONS = 1;
  private static final int VALUE = 2;
  private static final int NAME = 2;
  private static final int LINE = 4;

  private static final List<String> FIRST_STRINGS = List.of("", "delay", "microseconds");

  private Pprof() {}

  public static byte[] write(Profile profile, Instant time) throws IOException {
    Proto message = new Proto(4096);
    message.field(SAMPLE_TYPE, new Proto(8).field(TYPE, 1).field(UNIT, 2));
    // A frame's place among the strings serves as its id too.
    Map<String, Integer> ids = new LinkedHashMap<>();
    profile
        .micros()
        .forEach(
            (path, micros) -> {
              Proto sample = new Proto(256);
              for (int i = path.size() - 1; i >= 0; i--) {
                ids.putIfAbsent(path.get(i), FIRST_STRINGS.size() + ids.size());
                sample.field(LOCATIONS, ids.getOrDefault(path.get(i), 0).intValue());
              }
              message.field(SAMPLE, sample.field(VALUE, micros.longValue()));
            });
    for (int id : ids.values()) {
      message.field(LOCATION, new Proto(16).field(ID, id).field(LINE, new Proto(8).field(ID, id)));
      message.field(FUNCTION, new Proto(16).field(ID, id).field(NAME, id));
    }
    Stream.concat(FIRST_STRINGS.stream(), ids.keySet().stream().map(Log::printable))
        .forEach(text -> message.field(STRING, text));
    message.field(TIME, time.toEpochMilli() * 1_000_000);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream gzip = new GZIPOutputStream(packed)) {
      gzip.write(message.buffer(), 0, message.size());
    }
    return packed.toByteArray();
  }

  /** Reads what {@link #write} has written, and no other program's profile. */
  static Profile read(byte[] packed) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
      ProtoMessage message = new ProtoMessage(in.readAllBytes());
      List<String> strings =
          message.bytes(STRING).stream().map(text -> new String(text, UTF_8)).toList();
      if (!strings.subList(0, FIRST_STRINGS.size()).equals(FIRST_STRINGS)) {
        throw new IOException("it was not written by Holdup");
      }
      Map<List<String>, Long> micros = new HashMap<>();
      for (byte[] bytes : message.bytes(SAMPLE)) {
        ProtoMessage sample = new ProtoMessage(bytes);
        List<String> path = new ArrayList<>();
        sample.numbers(LOCATIONS).forEach(id -> path.add(0, strings.get(id.intValue())));
        micros.merge(path, sample.numbers(VALUE).get(0), Long::sum);
      }
      return new Profile(micros);
    } catch (IndexOutOfBoundsException | BufferUnderflowException | IllegalArgumentException e) {
      throw new IOException("it is damaged, or was not written by Holdup", e);
    }
  }
}
