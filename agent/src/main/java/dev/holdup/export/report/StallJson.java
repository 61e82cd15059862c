package dev.holdup.export.report;

import com.google.gson.stream.JsonWriter;
import dev.holdup.model.Kind;
import dev.holdup.model.Stall;
import dev.holdup.model.Stall.Group;
import dev.holdup.model.Stall.Link;
import dev.holdup.model.Stall.Root;
import java.io.IOException;
import java.util.List;

/** A stall as one object. */
final class StallJson {
  private StallJson() {}

  static void write(Stall stall, JsonWriter json) throws IOException {
    json.beginObject().name("waiters").value(stall.waiters());
    json.name("seconds").value(stall.seconds());
    json.name("message").value(stall.message());
    links(stall.chain(), json.name("chain"));
    links(stall.branches(), json.name("branches"));
    Root root = stall.root();
    json.name("root").beginObject().name("count").value(root.count());
    FindingJson.texts(json.name("threads"), root.threads());
    json.name("state").value(root.state());
    json.name("site").value(root.site());
    FindingJson.texts(json.name("stack"), root.stack());
    groups(root.groups(), json.name("groups"));
    json.endObject().endObject();
  }

  private static void links(List<Link> links, JsonWriter json) throws IOException {
    json.beginArray();
    for (Link link : links) {
      json.beginObject().name("lock").value(link.lock());
      json.name("kind").value(link.kind().label());
      json.name("waiters").value(link.waiters());
      json.name("refused").value(link.refused());
      json.name("holders").value(link.holders());
      json.name("guessed").value(link.guessed());
      json.name("site").value(link.site());
      groups(link.groups(), json.name("groups"));
      json.endObject();
    }
    json.endArray();
  }

  private static void groups(List<Group> groups, JsonWriter json) throws IOException {
    json.beginArray();
    for (Group group : groups) {
      json.beginObject().name("count").value(group.count());
      FindingJson.texts(json.name("threads"), group.threads());
      json.name("site").value(group.site());
      FindingJson.texts(json.name("stack"), group.stack());
      json.name("ageSeconds").value(group.ageSeconds());
      json.endObject();
    }
    json.endArray();
  }

  static Stall read(Fields stall) {
    Fields root = stall.get("root");
    return new Stall(
        (int) stall.get("waiters").whole(),
        stall.get("seconds").number(),
        stall.get("message").text(),
        stall.list("chain", StallJson::link),
        stall.list("branches", StallJson::link),
        new Root(
            (int) root.get("count").whole(),
            root.list("threads", Fields::text),
            root.get("state").text(),
            root.list("groups", StallJson::group)));
  }

  private static Link link(Fields link) {
    return new Link(
        link.get("lock").text(),
        link.get("kind").choice(Kind.values()),
        (int) link.get("waiters").whole(),
        link.get("refused").whole(),
        (int) link.get("holders").whole(),
        link.get("guessed").truth(),
        link.get("site").text(),
        link.list("groups", StallJson::group));
  }

  private static Group group(Fields group) {
    return new Group(
        (int) group.get("count").whole(),
        group.list("threads", Fields::text),
        group.get("site").text(),
        group.list("stack", Fields::text),
        group.has("ageSeconds") ? group.get("ageSeconds").number() : 0);
  }
}
