package dev.holdup.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The application's main class, whose class file is read but never loaded. */
final class MainClass {
  private final ClassLoader loader;
  private final String folder;
  private final String name;

  /** {@code folder} is where the loader has the application's classes, with a final slash. */
  MainClass(ClassLoader loader, String folder, String className) {
    this.loader = loader;
    this.folder = folder;
    this.name = className.replace('.', '/');
  }

  /**
   * This JVM's main class. Its name is empty if its jar cannot be read, which the launcher will
   * report.
   */
  static MainClass ofThisJvm() {
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    try {
      return of(
          System.getProperty("sun.java.command", ""),
          System.getProperty("java.class.path", ""),
          loader);
    } catch (IOException | RuntimeException unreadable) {
      return new MainClass(loader, "", "");
    }
  }

  String name() {
    return name.replace('/', '.');
  }

  /** The main class that the launcher was given: by name, in a module, or as a jar. */
  static MainClass of(String command, String classPath, ClassLoader loader) throws IOException {
    if (!(command + ' ').startsWith(classPath + ' ') || !new File(classPath).isFile()) {
      String word = command.split(" ", 2)[0];
      return new MainClass(loader, "", word.substring(word.indexOf('/') + 1));
    }
    try (JarFile jar = new JarFile(classPath, false)) {
      Attributes manifest =
          Objects.requireNonNullElse(jar.getManifest(), new Manifest()).getMainAttributes();
      String bootFolder = manifest.getValue("Spring-Boot-Classes");
      String main = manifest.getValue(bootFolder == null ? "Main-Class" : "Start-Class");
      return new MainClass(
          loader, bootFolder == null ? "" : bootFolder, main == null ? "" : main.strip());
    }
  }

  /**
   * Returns those of the properties that this class, or one nested in it, names beside a call that
   * sets properties. Scala, and a Kotlin companion, put the body of {@code main} in a nested class.
   */
  List<String> sets(List<String> properties) {
    String own = text(name);
    Set<String> nested = new HashSet<>();
    for (int at = own.indexOf(name + '$'); at >= 0; at = own.indexOf(name + '$', at + 1)) {
      int end = at;
      // In a class file, a name ends at a descriptor's semicolon or at the next constant's tag.
      while (end < own.length() && own.charAt(end) > ' ' && own.charAt(end) != ';') {
        end++;
      }
      nested.add(own.substring(at, end));
    }
    StringBuilder all = new StringBuilder(own);
    nested.forEach(type -> all.append(text(type)));
    List<String> set = new ArrayList<>(properties);
    boolean setsAny = all.indexOf("setPropert") >= 0 || all.indexOf("getProperties") >= 0;
    set.removeIf(property -> !setsAny || all.indexOf(property) < 0);
    return set;
  }

  /** A class file as text, in which its names and string constants can be searched for. */
  private String text(String type) {
    try (InputStream in = loader.getResourceAsStream(folder + type + ".class")) {
      return in == null ? "" : new String(in.readAllBytes(), UTF_8);
    } catch (IOException | RuntimeException unreadable) {
      // The launcher will say what is wrong with it.
      return "";
    }
  }
}
