package dev.holdup.analysis.loops;

import dev.holdup.analysis.findings.Detector;
import dev.holdup.analysis.findings.Fault;
import dev.holdup.analysis.findings.Verdicts;
import dev.holdup.base.model.Confidence;
import dev.holdup.base.model.Finding;
import dev.holdup.base.model.FindingType;
import dev.holdup.scan.graph.WaitGraph;
import dev.holdup.state.site.Places;
import java.util.List;

/** Reports the lines that block event loops. It is never sure: such a loop may serve nobody. */
public final class BlockedLoops implements Detector {
  private final BlockingLines lines;

  public BlockedLoops(Places places) {
    lines = new BlockingLines(places);
  }

  @Override
  public void inspect(WaitGraph graph, Verdicts verdicts) {
    lines.add(graph.loopBlocks(), graph.now());
    for (BlockingLines.Line line : lines.faulty()) {
      String message = line.message();
      verdicts.standing.add(
          new Fault(
              FindingType.EVENT_LOOP_BLOCKED,
              line.group(),
              Confidence.SUSPECTED,
              Fault.SiteProof.KNOWN_LINE,
              1,
              line.where(),
              new Finding.Evidence(
                  line.threads(), List.of(), List.of(), List.of(), List.of(), List.of(), 0),
              null,
              count -> message));
    }
  }
}
