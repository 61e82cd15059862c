package dev.holdup.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.ext.heading.anchor.IdGenerator;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.Parser;

/** A Markdown file, read as GitHub reads it. */
record Page(Node document) {
  private static final Parser PARSER =
      Parser.builder().extensions(List.of(TablesExtension.create())).build();

  static Page read(Path file) throws IOException {
    return new Page(PARSER.parse(Files.readString(file)));
  }

  /** Where its links and images point. */
  List<String> destinations() {
    return Stream.concat(
            all(Link.class).map(Link::getDestination), all(Image.class).map(Image::getDestination))
        .toList();
  }

  List<String> anchors() {
    IdGenerator ids = IdGenerator.builder().build();
    return all(Heading.class).map(heading -> ids.generateId(text(heading))).toList();
  }

  /** The blocks that are fenced as {@code text}, which the manual keeps for Holdup's output. */
  List<String> samples() {
    return all(FencedCodeBlock.class)
        .filter(block -> "text".equals(block.getInfo()))
        .map(FencedCodeBlock::getLiteral)
        .toList();
  }

  private <T> Stream<T> all(Class<T> type) {
    return below(document).stream().filter(type::isInstance).map(type::cast);
  }

  private static String text(Heading heading) {
    return below(heading).stream()
        .map(
            node ->
                node instanceof Text text
                    ? text.getLiteral()
                    : node instanceof Code code ? code.getLiteral() : "")
        .collect(Collectors.joining());
  }

  private static List<Node> below(Node parent) {
    List<Node> nodes = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      nodes.add(child);
      nodes.addAll(below(child));
    }
    return nodes;
  }
}
