package dev.holdup.generated;

import java.util.List;
import java.util.SplittableRandom;
import programs.generated.Load;

/** Writes the methods of one path. The first of them, {@code call<index>}, is its entry. */
final class PathCode {
  private static final String RETURN = "return;";

  private final Choices choices;
  private final GateCode gate;
  private final Flow flow;
  private final SplittableRandom random;
  private final int index;
  private final Steps steps;
  private final Steps innocent;

  PathCode(Choices choices, int index, SplittableRandom random) {
    this.choices = choices;
    this.index = index;
    this.random = random;
    gate = new GateCode(choices);
    flow = choices.flows().get(index);
    Fault fault = index == choices.guiltyPath() ? choices.fault() : Fault.NONE;
    steps = new Steps(gate, flow, fault, random);
    innocent = new Steps(gate, flow, Fault.NONE, random);
  }

  String write() {
    String code =
        switch (flow) {
          case SAME_CALL -> entry(sameCall(steps, "work();"));
          case NESTED -> nested();
          case RECURSIVE -> recursive();
          case OWN_THREAD -> entry("inOwnThread(() -> {", sameCall(steps, "work();"), "});");
          case NEW_THREAD -> caller(handOff("newThread", "work();"));
          case POOL -> caller(handOff("workers", "work();"));
          case QUEUE -> caller(handOff("later", "mayFail();"));
          case CALLER_RUNS -> caller(handOff("callerRuns", "work();"));
          case EVENT_LOOP ->
              entry(
                  "pools.loop.execute(task(() -> {", handOff("laterOnLoop", "mayFail();"), "}));");
          case FUTURE -> caller(future(steps.finish("rethrow(failure);")));
          case BARE_REFERENCE -> bareReference();
          case CHAIN -> chain();
          case WINDOW, HANDOVER -> window();
          case EXECUTE_RUNNABLE -> executeRunnable();
          case DECORATED_STAGE -> decoratedStage();
          case MONO_USING -> monoUsing();
          case DO_FINALLY -> doFinally();
        };
    return code.replace("#", String.valueOf(index));
  }

  /** The entry of a path that hands its permits on. The call may then throw, or its thread end. */
  private String caller(String handOff) {
    return switch (random.nextInt(4)) {
      case 0 -> entry(handOff, "mayFail();");
      case 1 -> entry("inOwnThread(() -> {", handOff, "});");
      default -> entry(handOff);
    };
  }

  private static String entry(String... body) {
    return method("call#()", body);
  }

  private static String method(String signature, String... body) {
    return "\nprivate void %s throws Exception {\n%s\n}\n".formatted(signature, lines(body));
  }

  private static String lines(String... lines) {
    return String.join("\n", lines);
  }

  private static String sameCall(Steps steps, String work) {
    return lines(steps.take(RETURN), steps.finish(work));
  }

  private String nested() {
    boolean faultInside = random.nextBoolean();
    Steps outer = faultInside ? innocent : steps;
    // Only a finally block is safe from whatever the inner call throws.
    String outerBody =
        faultInside
            ? lines(outer.take(RETURN), "try {", "inner#();", "} finally {", outer.give(), "}")
            : sameCall(outer, "inner#();");
    return entry(outerBody, "pace(1);")
        + method("inner#()", sameCall(faultInside ? steps : innocent, "work();"));
  }

  private String recursive() {
    String work = lines("if (depth > 0) {", "descend#(depth - 1);", "} else {", "work();", "}");
    return entry("descend#(between(0, 2));", "pace(1);")
        + method("descend#(int depth)", sameCall(steps, work));
  }

  private String handOff(String executor, String work) {
    return lines(
        steps.take(RETURN) + steps.secondCallback(),
        steps.executor(executor) + ".execute(task(() -> {",
        steps.finish(work),
        "}));");
  }

  /** The arguments of a reply, which is complete from the start never, often or nearly always. */
  private String replyArguments() {
    boolean needsWaiting =
        steps.has(Fault.DROPPED_CALLBACK) || choices.fault() == Fault.RELEASED_AFTER_REFUSAL;
    int readyPercent = List.of(0, 40, 95).get(random.nextInt(needsWaiting ? 2 : 3));
    return "(%s, %s)".formatted(steps.executor("later"), readyPercent);
  }

  private String future(String completion) {
    return lines(
        steps.take(RETURN) + steps.secondCallback(),
        "reply" + replyArguments() + ".whenComplete((value, failure) -> {",
        completion,
        "});");
  }

  private String bareReference() {
    return entry(
        steps.take(RETURN),
        "reply" + replyArguments(),
        ".handle((value, failure) -> { held.back(); return value; })",
        random.nextBoolean()
            ? ".thenRun(sem::release);"
            : ".thenRunAsync(sem::release, pools.workers);");
  }

  private String chain() {
    String next = lines("if (left > 0 && flowing()) {", "task(() -> link#(left - 1)).run();", "}");
    String completion =
        random.nextBoolean()
            ? lines(steps.finish("rethrow(failure);"), next)
            : steps.finish(lines("rethrow(failure);", next));
    return entry("link#(4);", "pace(5);") + method("link#(int left)", future(completion));
  }

  private String window() {
    boolean inline = random.nextBoolean();
    // A frame that is running during an attach loses its line numbers, so such a loop must end.
    boolean brief = choices.load().mix() != Load.Mix.APART || (inline && choices.attached());
    String type = gate.heldType();
    String step =
        lines(
            "{",
            steps.take(inline ? "continue;" : RETURN),
            "next = held;",
            "}",
            "if (window.size() == %s) {".formatted(flow.heldWhileWaiting()),
            type + " held = window.next();",
            steps.finish(),
            "}",
            "window.add(next);");
    String body = lines(type + " next;", step);
    String loop =
        entry(
            "Shelf<%s> window = shelf();".formatted(type),
            "for (int i = 0; %sflowing(); i++) {".formatted(brief ? "i < 8 && " : ""),
            "pace(1);",
            inline ? body : "step#(window);",
            "}",
            "while (window.size() > 0) {",
            type + " held = window.next();",
            innocent.give(),
            "}");
    return inline ? loop : loop + method("step#(Shelf<%s> window)".formatted(type), body);
  }

  private String executeRunnable() {
    return entry(
        "try {",
        "bulkhead.executeRunnable(() -> {" + steps.libraryMark(),
        "Ticket held = ledger.took(1);",
        "try {",
        "work();" + (steps.has(Fault.RELEASED_TWICE) ? "\n" + steps.extraGive() : ""),
        "} finally {",
        "held.back();",
        "}",
        "});",
        "} catch (BulkheadFullException refused) {",
        RETURN,
        "}");
  }

  private String decoratedStage() {
    return entry(
        "var decorated = Bulkhead.decorateCompletionStage(bulkhead, () -> {",
        "Ticket held = ledger.took(1);" + steps.secondCallback(),
        "return reply" + replyArguments() + ".whenComplete((value, failure) -> held.back());",
        "});",
        "decorated.get();" + steps.libraryMark());
  }

  /** The reply as a {@code Mono}, in half of the paths moved to another thread. */
  private String mono() {
    String mono = "monoReply" + replyArguments();
    if (steps.has(Fault.TWO_CALLBACKS)) {
      mono = lines(mono + ".doOnTerminate(() -> {", steps.extraGive(), "})");
    }
    return mono + publishOn();
  }

  private String publishOn() {
    return random.nextBoolean() ? ".publishOn(Schedulers.parallel())" : "";
  }

  private String monoUsing() {
    return entry(
        "Mono.using(() -> {",
        steps.take("throw new Failure();"),
        "return held;",
        "}, held -> " + mono() + ", held -> {",
        steps.give(),
        "}, %s)%s.subscribe(value -> {}, failure -> {});"
            .formatted(random.nextBoolean(), publishOn()));
  }

  private String doFinally() {
    return entry(
        steps.take(RETURN),
        mono() + ".doFinally(signal -> {",
        steps.give(),
        "}).subscribe(value -> {}, failure -> {});");
  }
}
