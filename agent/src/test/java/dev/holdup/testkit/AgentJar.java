package dev.holdup.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** What the build has put into the packaged jar. */
public final class AgentJar {
  private AgentJar() {}

  /** How the names of the hooks begin, with the checksum of their source. */
  public static String hooksPrefix() throws IOException {
    try (ZipFile jar = new ZipFile(Launch.AGENT.toFile())) {
      return jar.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.startsWith("holdup/java/lang/") && name.contains("_"))
          .map(name -> name.substring("holdup/".length(), name.indexOf('_') + 1).replace('/', '.'))
          .findFirst()
          .orElseThrow();
    }
  }

  /** Writes the jar as a release would have it whose hooks had changed. */
  public static Path withOtherHooks(Path copy) throws IOException {
    String own = hooksPrefix().substring("java.lang.".length());
    String other = "Holdup" + "x".repeat(own.length() - "Holdup_".length()) + '_';
    try (ZipFile jar = new ZipFile(Launch.AGENT.toFile());
        ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(copy))) {
      for (ZipEntry entry : jar.stream().toList()) {
        String bytes = new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
        out.putNextEntry(new ZipEntry(entry.getName().replace(own, other)));
        out.write(bytes.replace(own, other).getBytes(ISO_8859_1));
      }
    }
    return copy;
  }
}
