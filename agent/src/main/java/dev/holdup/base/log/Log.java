package dev.holdup.base.log;

import java.util.function.Consumer;

/** Writes the agent's own messages, one line each, with users' text made safe for a terminal. */
public final class Log {
  private final Consumer<String> sink;

  public Log(Consumer<String> sink) {
    this.sink = sink;
  }

  /** Writes {@code holdup: MESSAGE}. */
  public void line(String message) {
    sink.accept("holdup: " + printable(message));
  }

  /** Writes text that the caller has already made safe, as it is. */
  public void verbatim(String text) {
    sink.accept(text);
  }

  /** Spells out the characters that would move a cursor, break a line or reorder text. */
  public static String printable(String text) {
    StringBuilder safe = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)
          || (c >= 0x2028 && c <= 0x202E)
          || (c >= 0x2066 && c <= 0x2069)) {
        safe.append("\\u").append(Integer.toHexString(0x10000 | c), 1, 5);
      } else {
        safe.append(c);
      }
    }
    return safe.toString();
  }
}
