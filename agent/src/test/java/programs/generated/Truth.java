package programs.generated;

import java.util.Arrays;

/**
 * What really happened in a finished program, by its permits' identities.
 *
 * @param acquisitions successful calls, whatever their permit count
 * @param leaked identities that never came back
 * @param surplus permits released twice, or without having been granted
 * @param available the semaphore's own count at the end
 * @param longestMillis the longest that an identity was out before it came back
 * @param longestEarlyMillis the same among those taken before an attach had finished
 */
public record Truth(
    long acquisitions,
    long leaked,
    long surplus,
    long available,
    long longestMillis,
    long longestEarlyMillis) {

  /** One word, which {@link #parse} reads. */
  String encode() {
    return "%s,%s,%s,%s,%s,%s"
        .formatted(acquisitions, leaked, surplus, available, longestMillis, longestEarlyMillis);
  }

  public static Truth parse(String word) {
    long[] parts = Arrays.stream(word.split(",", -1)).mapToLong(Long::parseLong).toArray();
    return new Truth(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
  }
}
