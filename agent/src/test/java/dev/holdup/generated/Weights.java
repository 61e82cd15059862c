package dev.holdup.generated;

/** How many permits a call takes, and in what portions they come back. */
enum Weights {
  ONE(1, 1),
  /** Returned by one release. */
  SEVERAL(1, 3),
  /** Returned by a release each. */
  ONE_BY_ONE(1, 3),
  /** One is returned at once, and the rest at the end. */
  ONE_EARLY(2, 3);

  final int least;
  final int most;

  Weights(int least, int most) {
    this.least = least;
    this.most = most;
  }
}
