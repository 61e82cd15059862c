package dev.holdup.generated;

import java.util.SplittableRandom;

/** Writes the steps of one path, with its fault planted in them and the guilty lines marked. */
final class Steps {
  private final GateCode gate;
  private final Fault fault;
  private final SplittableRandom random;

  /** Whether a leak strikes straight after the acquire, or where the release would be. */
  private final boolean leaksAtOnce;

  Steps(GateCode gate, Flow flow, Fault fault, SplittableRandom random) {
    this.gate = gate;
    this.fault = fault;
    this.random = random;
    leaksAtOnce = !flow.releasesInOwnCode() || flow.slides() || random.nextBoolean();
  }

  /** Takes permits into {@code held}, and leaves by the given statement if there are none. */
  String take(String leave) {
    String onRefusal = leave;
    if (fault == Fault.RELEASED_AFTER_REFUSAL) {
      String release = gate.give().replace("held", "missing");
      onRefusal =
          "if (due()) {\nTicket missing = ledger.none(n);\n%s\n}\n%s"
              .formatted(release + Source.GUILTY, leave);
    }
    String taken = gate.take(markIf(fault.leaks()), onRefusal);
    return leaksAtOnce ? taken + escape(leave) : taken;
  }

  /** The statement by which a leak gets past the release. */
  private String escape(String leave) {
    return switch (fault) {
      case EXCEPTION -> "\nthrowIfDue();";
      case THREAD_ENDS -> "\nendThreadIfDue();";
      case EARLY_RETURN -> "\nif (due()) {\n" + leave + "\n}";
      default -> "";
    };
  }

  /** Does the work and returns {@code held}, whether or not the work fails. */
  String finish(String work) {
    String escape = leaksAtOnce ? "" : escape("return;");
    if (!escape.isEmpty() || (!fault.releasesExtra() && random.nextInt(4) == 0)) {
      return "try {\n%s%s\n} catch (Failure e) {\n%s\nthrow e;\n}\n%s"
          .formatted(work, escape, give(), lastGive());
    }
    String body = work + (fault == Fault.RELEASED_TWICE ? "\n" + extraGive() : "");
    if (gate.choices().gate() == Gate.LEASE && fault != Fault.NEVER_CLOSED) {
      // The compiler puts the close on the first line of the block or on the last.
      return "try (held) {%s\n%s\n}%s".formatted(giveMark(), body, giveMark());
    }
    return "try {\n%s\n} finally {\n%s\n}".formatted(body, lastGive());
  }

  /** Returns {@code held} where no work comes first. */
  String finish() {
    return (fault == Fault.RELEASED_TWICE ? extraGive() + "\n" : "") + lastGive();
  }

  private String lastGive() {
    return fault == Fault.NEVER_CLOSED ? "if (!due()) {\n" + give() + "\n}" : give();
  }

  String give() {
    return gate.give() + giveMark();
  }

  /** Returns {@code held} when the fault is due, though other code returns it too. */
  String extraGive() {
    return "if (due()) {\n" + give() + "\n}";
  }

  /** A task that returns {@code held} as well, as a handler of timeouts might. */
  String secondCallback() {
    return has(Fault.TWO_CALLBACKS)
        ? "\nif (due()) {\npools.later.execute(() -> {\n" + give() + "\n});\n}"
        : "";
  }

  /** The program's executor of this name, which loses a task if that is the fault. */
  String executor(String name) {
    return (has(Fault.DROPPED_CALLBACK) ? "droppingIfDue(pools.%s)" : "pools.%s").formatted(name);
  }

  boolean has(Fault wanted) {
    return fault == wanted;
  }

  /** The mark for a line at which a library both acquires and releases. */
  String libraryMark() {
    return markIf(fault != Fault.NONE);
  }

  private String giveMark() {
    return markIf(has(Fault.RELEASED_TWICE) || has(Fault.TWO_CALLBACKS));
  }

  private static String markIf(boolean guilty) {
    return guilty ? Source.GUILTY : "";
  }
}
