package dev.holdup.base.config;

import dev.holdup.base.model.Labelled;
import org.jspecify.annotations.Nullable;

/** The definition of something a user can set. */
interface OptionKey extends Labelled {
  default String key() {
    return label().replace('_', '-');
  }

  /** Completes the sentence "expected ...". */
  String accepts();

  /** For the manual, in Markdown. */
  String meaning();

  static <K extends OptionKey> @Nullable K find(K[] known, String key) {
    for (K one : known) {
      if (one.key().equalsIgnoreCase(key)) {
        return one;
      }
    }
    return null;
  }

  /** The known key that the fewest edits turn this one into. */
  static <K extends OptionKey> K nearest(K[] known, String key) {
    K nearest = known[0];
    for (K one : known) {
      if (one.editsFrom(key) < nearest.editsFrom(key)) {
        nearest = one;
      }
    }
    return nearest;
  }

  /** The edit distance, in insertions and deletions only, so that a shortened key stays near. */
  default int editsFrom(String typed) {
    String key = key();
    int[] common = new int[key.length() + 1];
    for (int i = 0; i < typed.length(); i++) {
      int diagonal = 0;
      for (int j = 1; j <= key.length(); j++) {
        int above = common[j];
        boolean same = Character.toLowerCase(typed.charAt(i)) == key.charAt(j - 1);
        common[j] = same ? diagonal + 1 : Math.max(above, common[j - 1]);
        diagonal = above;
      }
    }
    return typed.length() + key.length() - 2 * common[key.length()];
  }
}
