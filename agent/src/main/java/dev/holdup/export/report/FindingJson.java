package dev.holdup.export.report;

import com.google.gson.stream.JsonWriter;
import dev.holdup.model.Confidence;
import dev.holdup.model.Finding;
import dev.holdup.model.Finding.Candidate;
import dev.holdup.model.Finding.Evidence;
import dev.holdup.model.FindingType;
import dev.holdup.model.Kind;
import java.io.IOException;
import java.util.List;

/** A finding as the fields of one flat object. Evidence that a finding lacks is left out. */
final class FindingJson {
  private FindingJson() {}

  static void write(Finding finding, JsonWriter json) throws IOException {
    json.name("id").value(finding.id());
    json.name("type").value(finding.type().label());
    json.name("lock").value(finding.lock());
    json.name("kind").value(finding.kind().label());
    json.name("active").value(finding.active());
    json.name("confidence").value(finding.confidence().label());
    json.name("everConfirmed").value(finding.everConfirmed());
    json.name("count").value(finding.count());
    json.name("message").value(finding.message());
    json.name("site").value(finding.site());
    json.name("siteMethod").value(finding.siteMethod());
    json.name("silence").value(finding.silence());
    json.name("firstSeen").value(finding.firstSeen().toString());
    json.name("lastSeen").value(finding.lastSeen().toString());
    texts(json.name("stack"), finding.stack());
    texts(json.name("applicationFrames"), finding.applicationFrames());
    write(finding.evidence(), json);
  }

  private static void write(Evidence evidence, JsonWriter json) throws IOException {
    if (!evidence.threads().isEmpty()) {
      texts(json.name("threads"), evidence.threads());
    }
    if (!evidence.locks().isEmpty()) {
      texts(json.name("locks"), evidence.locks());
    }
    if (!evidence.links().isEmpty()) {
      json.name("links").beginArray();
      for (Finding.Link link : evidence.links()) {
        json.beginObject().name("kind").value(link.kind().label());
        json.name("instance").value(link.instance()).endObject();
      }
      json.endArray();
    }
    if (!evidence.stacks().isEmpty()) {
      json.name("stacks").beginArray();
      for (List<String> stack : evidence.stacks()) {
        texts(json, stack);
      }
      json.endArray();
    }
    if (!evidence.candidates().isEmpty()) {
      json.name("candidates").beginArray();
      for (Candidate candidate : evidence.candidates()) {
        json.beginObject().name("site").value(candidate.site());
        json.name("count").value(candidate.count());
        texts(json.name("stack"), candidate.stack());
        json.endObject();
      }
      json.endArray();
    }
    if (!evidence.holderStack().isEmpty()) {
      texts(json.name("holderStack"), evidence.holderStack());
    }
    if (evidence.holdCount() != 0) {
      json.name("holdCount").value(evidence.holdCount());
    }
  }

  static void texts(JsonWriter json, List<String> texts) throws IOException {
    json.beginArray();
    for (String text : texts) {
      json.value(text);
    }
    json.endArray();
  }

  static Finding read(Fields finding) {
    Confidence confidence = finding.get("confidence").choice(Confidence.values());
    return new Finding(
        finding.get("id").whole(),
        finding.get("type").choice(FindingType.values()),
        finding.get("lock").text(),
        finding.get("kind").choice(Kind.values()),
        finding.get("active").truth(),
        confidence,
        finding.has("everConfirmed")
            ? finding.get("everConfirmed").truth()
            : confidence == Confidence.CONFIRMED,
        finding.get("count").whole(),
        finding.get("message").text(),
        finding.get("site").text(),
        finding.get("siteMethod").text(),
        finding.list("stack", Fields::text),
        finding.list("applicationFrames", Fields::text),
        finding.get("silence").text(),
        finding.get("firstSeen").time(),
        finding.get("lastSeen").time(),
        new Evidence(
            finding.list("threads", Fields::text),
            finding.list("locks", Fields::text),
            finding.list(
                "links",
                link ->
                    new Finding.Link(
                        link.get("kind").choice(Kind.values()),
                        (int) link.get("instance").whole())),
            finding.list("stacks", stack -> stack.items(Fields::text)),
            finding.list("candidates", FindingJson::candidate),
            finding.list("holderStack", Fields::text),
            finding.has("holdCount") ? (int) finding.get("holdCount").whole() : 0));
  }

  private static Candidate candidate(Fields candidate) {
    return new Candidate(
        candidate.get("site").text(),
        candidate.list("stack", Fields::text),
        candidate.get("count").whole());
  }
}
