package dev.holdup.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.holdup.testkit.AgentJar;
import dev.holdup.testkit.Child;
import dev.holdup.testkit.Launch;
import java.io.IOException;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import programs.lifecycle.LinkAll;

@Execution(CONCURRENT)
class JarIT {
  private static final String ENTRY = "dev/holdup/entry/";

  private static List<String> entries() throws IOException {
    try (JarFile jar = new JarFile(Launch.AGENT.toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();
    }
  }

  @Test
  void theApplicationCanSeeOnlyTheEntryPointAndTheNotices() throws IOException {
    assertThat(entries())
        .filteredOn(name -> !name.startsWith("META-INF/holdup-notices/"))
        .filteredOn(name -> !name.matches("holdup/.*\\.hidden") && !name.startsWith(ENTRY))
        .containsExactly("META-INF/MANIFEST.MF");
  }

  @Test
  void theEntryPointIsJava8Bytecode() throws IOException {
    List<String> classes = entries().stream().filter(name -> name.startsWith(ENTRY)).toList();
    assertThat(classes).contains(ENTRY + "Agent.class", ENTRY + "Main.class");
    try (JarFile jar = new JarFile(Launch.AGENT.toFile())) {
      for (String name : classes) {
        ClassReader reader = new ClassReader(jar.getInputStream(jar.getEntry(name)));
        assertThat(reader.readUnsignedShort(6)).as(name).isEqualTo(Opcodes.V1_8);
      }
    }
  }

  @Test
  void everyClassForJavaLangGetsDefined() throws IOException {
    String prefix = AgentJar.hooksPrefix();
    assertThat(entries())
        .filteredOn(name -> name.startsWith("holdup/java/"))
        .containsExactlyInAnyOrderElementsOf(
            JavaBase.HOOKS.stream()
                .map(name -> name.replace("dev.holdup.export.bridge.", "java.lang.Holdup"))
                .map(
                    name ->
                        "holdup/"
                            + name.replace("dev.holdup.hooks.", prefix).replace('.', '/')
                            + ".class.hidden")
                .toList());
  }

  @Test
  void everyReworkedClassPassesTheVerifier() throws Exception {
    try (Child child = Launch.brief(LinkAll.class, Launch.AGENT.toString()).start()) {
      assertThat(Integer.parseInt(child.runTo("linked"))).isGreaterThan(1000);
    }
  }

  @Test
  void noLibraryKeepsTheNameThatTheOpenTelemetryAgentRewrites() throws IOException {
    assertThat(entries())
        .anyMatch(name -> name.startsWith("holdup/dev/holdup/shaded/otel/"))
        .noneMatch(name -> name.startsWith("holdup/io/opentelemetry/"));
  }
}
