package dev.holdup.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xml.sax.InputSource;

class ArtifactsIT {
  private static Path file(String artifact, String ending) {
    return Project.INSTALLED.resolve(
        Path.of(
            "dev/holdup", artifact, Project.VERSION, artifact + '-' + Project.VERSION + ending));
  }

  private static List<String> entries(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream().map(ZipEntry::getName).toList();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "holdup-agent, entry/Agent, ''",
    "holdup-junit, junit/HoldupExtension, holdup-agent",
    "holdup-micrometer, micrometer/HoldupMetrics, ''"
  })
  void eachHasSourcesAndJavadocAndBringsNothingNeedless(
      String artifact, String type, String brought) throws Exception {
    assertThat(entries(file(artifact, ".jar"))).contains("dev/holdup/" + type + ".class");
    assertThat(entries(file(artifact, "-sources.jar"))).contains("dev/holdup/" + type + ".java");
    assertThat(entries(file(artifact, "-javadoc.jar"))).contains("dev/holdup/" + type + ".html");
    String needed = "//*[name()='dependency'][not(*='provided')]";
    String summary =
        "concat(count(//*[name()='parent']), ' ', count(%1$s), ' ', %1$s/*[name()='artifactId'])"
            .formatted(needed);
    assertThat(
            XPathFactory.newInstance()
                .newXPath()
                .evaluate(summary, new InputSource(file(artifact, ".pom").toUri().toString())))
        .isEqualTo("0 " + (brought.isEmpty() ? 0 : 1) + ' ' + brought);
  }

  @Test
  void theInstalledAgentIsTheOneThatRunsAndCarriesItsLibrariesNotices() throws IOException {
    Path jar = file("holdup-agent", ".jar");
    assertThat(jar).hasSameBinaryContentAs(Launch.AGENT);
    assertThat(entries(jar))
        .contains(
            "META-INF/holdup-notices/THIRD-PARTY.txt",
            "META-INF/holdup-notices/asm/META-INF/licenses/ASM",
            "META-INF/holdup-notices/prometheus-metrics-model/META-INF/LICENSE");
  }
}
