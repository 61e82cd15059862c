package dev.holdup.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import programs.lifecycle.OwnNetwork;
import programs.lifecycle.SettingReader;
import programs.lifecycle.SettingsLoader;

class MainClassTest {
  private static final String STACK = "java.net.preferIPv4Stack";
  private static final String MAIN = OwnNetwork.class.getName();

  private static List<String> sets(String command, String classPath) throws IOException {
    return MainClass.of(command, classPath, MainClassTest.class.getClassLoader())
        .maySet(List.of(STACK, "java.net.prefer", "java.net.preferIPv6Addresses"));
  }

  @Test
  void findsASettingInAClassThatMainCalls() throws IOException {
    assertThat(sets(MAIN + " a/b", "classes")).containsExactly(STACK);
    assertThat(sets("a.module/" + MAIN, "")).containsExactly(STACK);
    assertThat(sets("no.Such", "classes")).isEmpty();
    assertThat(sets("", "")).isEmpty();
  }

  @Test
  void aSettingThatIsOnlyReadIsNone() throws IOException {
    assertThat(sets(SettingReader.class.getName(), "classes")).isEmpty();
  }

  @Test
  void aFileOfSettingsMayHoldAny() throws IOException {
    assertThat(sets(SettingsLoader.class.getName(), "classes")).hasSize(3);
  }

  @Test
  void followsTheManifestOfAJar(@TempDir Path folder) throws IOException {
    String plain = jar(folder.resolve("my app.jar"), Map.of("Main-Class", MAIN));
    assertThat(sets(plain + " argument", plain)).containsExactly(STACK);
    String boot =
        jar(
            folder.resolve("boot.jar"),
            Map.of(
                "Main-Class", "a.Launcher",
                "Spring-Boot-Classes", "programs/lifecycle/",
                "Start-Class", "OwnNetwork$Setup"));
    assertThat(sets(boot, boot)).containsExactly(STACK);
  }

  private static String jar(Path file, Map<String, String> attributes) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    attributes.forEach(manifest.getMainAttributes()::putValue);
    try (OutputStream out = Files.newOutputStream(file)) {
      new JarOutputStream(out, manifest).close();
    }
    return file.toString();
  }
}
