package dev.holdup.base.model;

/** Bounds the text that the application chooses, such as a thread's or a bulkhead's name. */
public final class UserText {
  /** In characters, with the mark that shows a cut. */
  public static final int LONGEST = 256;

  private UserText() {}

  /** The text itself if it is short enough, and else its start, ending in three dots. */
  public static String cut(String text) {
    if (text.length() <= LONGEST) {
      return text;
    }
    int end = LONGEST - 3;
    return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end)
        .concat("...");
  }
}
