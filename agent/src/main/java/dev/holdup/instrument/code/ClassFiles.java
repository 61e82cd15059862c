package dev.holdup.instrument.code;

import dev.holdup.libraries.ClassVersions;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/** Reads class files from the folder or jar that a class came from, without loading them. */
public final class ClassFiles implements AutoCloseable {
  private final @Nullable ProtectionDomain domain;
  private @Nullable JarFile jar;

  public ClassFiles(@Nullable ProtectionDomain domain) {
    this.domain = domain;
  }

  /**
   * A class file from the same place or from {@code java.base}. Only the JDK's code runs, so the
   * transformer may call this; a class loader's own lookup might need the class being defined.
   */
  byte @Nullable [] named(String internalName) {
    try (InputStream in = open(internalName + ".class")) {
      byte[] bytes = in == null ? null : in.readAllBytes();
      return bytes != null && internalName.startsWith("java/")
          ? ClassVersions.readable(bytes)
          : bytes;
    } catch (IOException | URISyntaxException | IllegalArgumentException | SecurityException e) {
      return null;
    }
  }

  /** A loaded class's own file. Not for the transformer: this may ask the class's loader. */
  public byte @Nullable [] of(Class<?> type) {
    String name = type.getName().replace('.', '/');
    byte[] bytes = named(name);
    if (bytes != null) {
      return bytes;
    }
    try (InputStream in = openLoaded(type, name + ".class")) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      return null;
    }
  }

  /** Goes straight to a jar inside a jar, where the loader would search all the others first. */
  private @Nullable InputStream openLoaded(Class<?> type, String path) {
    URL location = location();
    if (location != null && location.getProtocol().equals("jar")) {
      try {
        return new URL(location, path).openStream();
      } catch (IOException elsewhere) {
        // Fall back to the class loader.
      }
    }
    return type.getResourceAsStream('/' + path);
  }

  /** False for most classes that are generated, which have no file. */
  public boolean hasLocation() {
    return location() != null;
  }

  private @Nullable URL location() {
    CodeSource source = domain == null ? null : domain.getCodeSource();
    return source == null ? null : source.getLocation();
  }

  private @Nullable InputStream open(String path) throws IOException, URISyntaxException {
    if (path.startsWith("java/")) {
      return Object.class.getModule().getResourceAsStream(path);
    }
    if (jar == null) {
      URL location = location();
      if (location == null || !location.getProtocol().equals("file")) {
        return null;
      }
      File place = new File(location.toURI());
      if (place.isDirectory()) {
        return new FileInputStream(new File(place, path));
      }
      jar = new JarFile(place, false, JarFile.OPEN_READ, JarFile.runtimeVersion());
    }
    ZipEntry entry = jar.getEntry(path);
    return entry == null ? null : jar.getInputStream(entry);
  }

  @Override
  public void close() {
    try {
      if (jar != null) {
        jar.close();
      }
    } catch (IOException e) {
      // Nothing was written, so nothing is lost.
    }
  }
}
