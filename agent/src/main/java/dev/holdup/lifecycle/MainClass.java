package dev.holdup.lifecycle;

import dev.holdup.libraries.KnownLibraries;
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

/** Reads the class files that an application starts with, and loads none of them. */
final class MainClass {
  /** Room for {@code main} and what it calls to set things up; each class costs a look-up. */
  private static final int MOST_CLASSES = 48;

  /** Arrays, and the JDK's packages. */
  private static final List<String> NOT_FOLLOWED =
      List.of("[", "java/", "javax/", "jdk/", "sun/", "com/sun/");

  private final ClassLoader loader;
  private final String folder;
  private final String name;

  /** {@code folder} is where the loader has the application's classes, with a final slash. */
  MainClass(ClassLoader loader, String folder, String className) {
    this.loader = loader;
    this.folder = folder;
    this.name = className.replace('.', '/');
  }

  /** This JVM's. It has no name if its jar cannot be read, which the launcher will report. */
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

  /** The one that the launcher was given: by name, in a module, or as a jar. */
  static MainClass of(String command, String classPath, ClassLoader loader) throws IOException {
    if (!(command + ' ').startsWith(classPath + ' ') || !new File(classPath).isFile()) {
      String word = command.split(" ", 2)[0];
      return new MainClass(loader, "", word.substring(word.indexOf('/') + 1));
    }
    try (JarFile jar = new JarFile(classPath, false)) {
      Attributes said =
          Objects.requireNonNullElse(jar.getManifest(), new Manifest()).getMainAttributes();
      String bootFolder = said.getValue("Spring-Boot-Classes");
      String main = said.getValue(bootFolder == null ? "Main-Class" : "Start-Class");
      return new MainClass(
          loader, bootFolder == null ? "" : bootFolder, main == null ? "" : main.strip());
    }
  }

  /**
   * Those of these properties that the application may set as it starts. The search goes from this
   * class through those that it names, nearest first, in libraries too.
   */
  List<String> maySet(List<String> properties) throws IOException {
    Set<String> strings = new HashSet<>();
    boolean setsAny = false;
    List<String> nearestFirst = new ArrayList<>(List.of(name));
    for (int i = 0; i < nearestFirst.size(); i++) {
      try (InputStream in = loader.getResourceAsStream(folder + nearestFirst.get(i) + ".class")) {
        if (in != null) {
          Mentions mentions = Mentions.in(in.readAllBytes());
          if (mentions.copiesProperties()) {
            return properties;
          }
          setsAny |= mentions.setsProperties();
          strings.addAll(mentions.strings());
          addUnseen(mentions.classes(), nearestFirst);
        }
      }
    }
    return setsAny ? properties.stream().filter(strings::contains).toList() : List.of();
  }

  private static void addUnseen(Set<String> named, List<String> classes) {
    for (String other : named) {
      if (classes.size() < MOST_CLASSES
          && !classes.contains(other)
          && !KnownLibraries.startsWithAny(other, NOT_FOLLOWED)) {
        classes.add(other);
      }
    }
  }
}
