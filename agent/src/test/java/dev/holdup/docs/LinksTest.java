package dev.holdup.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Relative links lead somewhere. The dashboards' {@code RulesTest} checks the alerts' links. */
class LinksTest {
  @Test
  void everyLinkImageAndAnchorExists() throws IOException {
    assertThat(Repository.files(Repository.ROOT, ".md"))
        .contains(Repository.ROOT.resolve("README.md"));
    assertThat(broken(Repository.ROOT)).isEmpty();
  }

  @Test
  void findsWhatIsMissing(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("b.md"), "# Find a `lock_leak`, fast\n## Fix\n## Fix\n");
    Files.writeString(
        folder.resolve("a.md"),
        """
        # Top
        [good](b.md#find-a-lock_leak-fast) [good](b.md#fix-1) [good](#top) [good](.)
        [outside](https://example.com/none) `[code](none.md)`
        [file](c.md) [own anchor](#fix) ![image](c.png)

        | Table |
        |---|
        | [anchor](b.md#top) |
        """);

    assertThat(broken(folder))
        .containsExactlyInAnyOrder("a.md: c.md", "a.md: #fix", "a.md: c.png", "a.md: b.md#top");
  }

  private static List<String> broken(Path root) throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path file : Repository.files(root, ".md")) {
      for (String destination : Page.read(file).destinations()) {
        URI link = URI.create(destination);
        if (!link.isAbsolute() && !exists(file, link)) {
          broken.add(root.relativize(file) + ": " + destination);
        }
      }
    }
    return broken;
  }

  private static boolean exists(Path from, URI link) throws IOException {
    Path target = link.getPath().isEmpty() ? from : from.resolveSibling(link.getPath());
    return link.getFragment() == null
        ? Files.exists(target)
        : Files.isRegularFile(target) && Page.read(target).anchors().contains(link.getFragment());
  }
}
