package dev.holdup.cli;

import dev.holdup.base.model.Profile;
import dev.holdup.cli.jvm.Failure;
import dev.holdup.cli.jvm.RemoteAgent;
import dev.holdup.export.http.History;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Collects what the page shows beside the report. */
final class PageData {
  private static final int SAMPLES = 3;
  private static final long BETWEEN_SAMPLES_MILLIS = 1000;

  private PageData() {}

  /**
   * Returns the history and the profiles, each under the path from which the live page fetches it.
   */
  static Map<String, String> of(RemoteAgent agent)
      throws Failure, IOException, InterruptedException {
    String history = agent.history();
    Map<String, String> answers = new HashMap<>();
    answers.put("page/history", history.length() > "[]".length() ? history : sample(agent));
    for (Profile.View view : Profile.View.values()) {
      answers.put("api/profile?view=" + view.label(), agent.profile(view));
    }
    return answers;
  }

  /** An agent with no port keeps no history, and one that has just come has none yet. */
  private static String sample(RemoteAgent agent)
      throws Failure, IOException, InterruptedException {
    History history = new History();
    for (int i = 0; i < SAMPLES; i++) {
      history.add(agent.snapshot());
      Thread.sleep(BETWEEN_SAMPLES_MILLIS);
    }
    return history.json();
  }
}
