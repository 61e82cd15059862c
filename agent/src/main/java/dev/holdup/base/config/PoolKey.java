package dev.holdup.base.config;

/** What declares a pool, as {@code pool.NAME.KEY}. */
enum PoolKey implements OptionKey {
  ACQUIRE("The method that borrows. What it returns is the borrowed object, if it is an object"),
  RELEASE("The method that gives back, and any that discards");

  static final String PREFIX = "pool.";

  private final String meaning;

  PoolKey(String meaning) {
    this.meaning = meaning;
  }

  @Override
  public String accepts() {
    return "methods as com.acme.Pool." + key() + ", with ; between them";
  }

  @Override
  public String meaning() {
    return meaning;
  }
}
