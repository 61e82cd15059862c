package dev.holdup.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The files of this checkout. */
final class Repository {
  static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

  private static final Set<String> BUILT = Set.of("target", "node_modules");

  private Repository() {}

  /** The files with this ending below a folder, without what is hidden or built. */
  static List<Path> files(Path folder, String ending) throws IOException {
    List<Path> found = new ArrayList<>();
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        String name = entry.getFileName().toString();
        if (name.endsWith(ending)) {
          found.add(entry);
        } else if (Files.isDirectory(entry) && !name.startsWith(".") && !BUILT.contains(name)) {
          found.addAll(files(entry, ending));
        }
      }
    }
    return found;
  }
}
