package dev.holdup.generated;

/**
 * Writes the statements that take and return permits, each beside its entry in the ledger. They use
 * the variables {@code n} for a permit count and {@code held} for what the acquire gave.
 */
record GateCode(Choices choices) {
  /** The type of {@code held}. */
  String heldType() {
    return choices.gate() == Gate.LEASE ? "Lease" : "Ticket";
  }

  /** The semaphore, and whatever stands between it and the paths. */
  String members(String name) {
    String semaphore =
        """
        private final Semaphore sem = new Semaphore(%s, %s);

        @Override
        protected int available() {
        return sem.availablePermits();
        }

        """
            .formatted(choices.limit(), choices.fair());
    return switch (choices.gate()) {
      case DIRECT -> semaphore;
      case REFERENCE ->
          semaphore
              + """
              private final Runnable releaseOne = sem::release;
              private final IntConsumer releaseMany = sem::release;
              """;
      case METHODS -> semaphore + opener("ticket") + returners("Ticket held", "give", "giveOne");
      case LEASE ->
          semaphore
              + opener("new Lease(ticket)")
              + """
              private final class Lease implements AutoCloseable {
              private final Ticket held;

              Lease(Ticket held) {
              this.held = held;
              }

              %s}
              """
                  .formatted(returners("", "close", "shrink"));
      case BULKHEAD ->
          """
          private final Bulkhead bulkhead = Bulkhead.of("%s", BulkheadConfig.custom()
          .maxConcurrentCalls(%s).fairCallHandlingStrategyEnabled(%s)
          .maxWaitDuration(Duration.ofMillis(%s)).build());

          @Override
          protected int available() {
          return bulkhead.getMetrics().getAvailableConcurrentCalls();
          }
          """
              .formatted(name, choices.limit(), choices.fair(), choices.take().waitMillis);
    };
  }

  private String opener(String result) {
    return """
        private %s take(int n) throws InterruptedException {
        %s
        Ticket ticket = ledger.took(n);
        return %s;
        }

        """
        .formatted(heldType(), acquire(Source.SHARED, "return null;"), result);
  }

  private String returners(String parameter, String all, String one) {
    return """
        public void %s(%s) {
        %s
        }

        public void %s(%s) {
        held.shrink(); sem.release();%s
        }
        """
        .formatted(all, parameter, release() + Source.SHARED, one, parameter, Source.SHARED);
  }

  /** Declares {@code n} and {@code held}; the line that acquires ends with the mark. */
  String take(String mark, String onRefusal) {
    Weights weights = choices.weights();
    String count = "int n = between(%s, %s);\n".formatted(weights.least, weights.most);
    String taken =
        switch (choices.gate()) {
          case METHODS, LEASE ->
              "%s held = take(n);%s".formatted(heldType(), mark)
                  + (choices.take().refuses() ? "\nif (held == null) {\n" + onRefusal + "\n}" : "");
          default -> acquire(mark, onRefusal) + "\nTicket held = ledger.took(n);";
        };
    return count + taken + (weights == Weights.ONE_EARLY ? "\n" + giveOne() : "");
  }

  private String acquire(String mark, String onRefusal) {
    String call = acquireCall();
    return choices.take().refuses()
        ? "if (!%s) {%s\n%s\n}".formatted(call, mark, onRefusal)
        : call + ";" + mark;
  }

  private String acquireCall() {
    Take take = choices.take();
    if (choices.gate() == Gate.BULKHEAD) {
      return take.refuses() ? "bulkhead.tryAcquirePermission()" : "bulkhead.acquirePermission()";
    }
    String count = choices.weights() == Weights.ONE ? "" : "n";
    return switch (take) {
      case ACQUIRE -> "sem.acquire(%s)".formatted(count);
      case UNINTERRUPTIBLY -> "sem.acquireUninterruptibly(%s)".formatted(count);
      case TRY -> "sem.tryAcquire(%s)".formatted(count);
      case TRY_BRIEFLY, TRY_PATIENTLY ->
          "sem.tryAcquire(%s%s, TimeUnit.MILLISECONDS)"
              .formatted(count.isEmpty() ? "" : "n, ", take.waitMillis);
    };
  }

  /** One line that returns {@code held}. */
  String give() {
    return switch (choices.gate()) {
      case DIRECT -> release();
      case REFERENCE -> release("releaseOne.run()", "releaseMany.accept");
      case METHODS -> "give(held);";
      case LEASE -> "held.close();";
      case BULKHEAD -> "held.back(); bulkhead.onComplete();";
    };
  }

  private String giveOne() {
    return switch (choices.gate()) {
      case METHODS -> "giveOne(held);";
      case LEASE -> "held.shrink();";
      default -> "held.shrink(); sem.release();";
    };
  }

  private String release() {
    return release("sem.release()", "sem.release");
  }

  private String release(String one, String many) {
    return switch (choices.weights()) {
      case ONE -> "held.back(); %s;".formatted(one);
      case SEVERAL, ONE_EARLY -> "held.back(); %s(held.size());".formatted(many);
      case ONE_BY_ONE ->
          "for (int p = 0; p < held.size(); p++) { held.back(p); %s; }".formatted(one);
    };
  }
}
