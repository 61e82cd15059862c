package dev.holdup.entry;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Collections;
import java.util.Enumeration;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.jspecify.annotations.Nullable;

/**
 * Loads the agent and its libraries from entries named {@code holdup/NAME.hidden}, which mean
 * nothing to any other loader or class path scanner.
 *
 * <p>It looks in the jar first, because the platform loader also finds the application's named
 * modules. It is never closed: a thread may still be inside a hook after a detach, and the jar is
 * released when the loader is collected.
 */
final class IsolatedLoader extends ClassLoader {
  static {
    registerAsParallelCapable();
  }

  private final JarFile jar;
  private final ProtectionDomain domain;

  IsolatedLoader(File file) throws IOException, ReflectiveOperationException {
    super(platformLoader());
    jar = new JarFile(file, false);
    // The domain names no loader, or every thread that the JDK starts on the agent's behalf would
    // keep this one alive. It names no location, so coverage tools leave the classes alone.
    Permissions all = new Permissions();
    all.add(new AllPermission());
    domain = new ProtectionDomain(null, all);
  }

  /**
   * Java 8 has no method for it, and to call that by reflection takes 20 ms. So that is left for an
   * application's own system loader that has cut itself off from the JDK's.
   */
  private static ClassLoader platformLoader() throws ReflectiveOperationException {
    ClassLoader loader = getSystemClassLoader();
    while (loader.getParent() != null) {
      loader = loader.getParent();
    }
    return loader.getClass().getClassLoader() == null
        ? loader
        : (ClassLoader) ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
  }

  static File ownJar() throws URISyntaxException {
    return new File(
        IsolatedLoader.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  String version() throws IOException {
    return jar.getManifest().getMainAttributes().getValue(Attributes.Name.IMPLEMENTATION_VERSION);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    ZipEntry entry = name.startsWith("java.") ? null : entry(name.replace('.', '/') + ".class");
    if (entry == null) {
      return fromJdk(name);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      byte[] bytes = new byte[(int) entry.getSize()];
      try (DataInputStream in = new DataInputStream(jar.getInputStream(entry))) {
        in.readFully(bytes);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
      return defineClass(name, bytes, 0, bytes.length, domain);
    }
  }

  /** A library that probes for an optional dependency must not find the application's copy. */
  private Class<?> fromJdk(String name) throws ClassNotFoundException {
    Class<?> found = getParent().loadClass(name);
    ClassLoader owner = found.getClassLoader();
    if (owner != null && !owner.equals(getParent()) && !name.startsWith("com.sun.tools.attach.")) {
      throw new ClassNotFoundException(name);
    }
    return found;
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : getParent().getResource(name);
  }

  /** The jar's own only, so that no service of the application's is loaded into the agent. */
  @Override
  public Enumeration<URL> getResources(String name) {
    URL own = findResource(name);
    return Collections.enumeration(
        own == null ? Collections.<URL>emptyList() : Collections.singletonList(own));
  }

  @Override
  protected @Nullable URL findResource(String name) {
    ZipEntry entry = entry(name);
    try {
      return entry == null ? null : new URL("holdup", "", -1, "/" + name, new EntryHandler(entry));
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  private @Nullable ZipEntry entry(String name) {
    return jar.getEntry("holdup/" + name + ".hidden");
  }

  /** Stands in for {@code jar:} URLs, which would open the file again and cache it JVM-wide. */
  private final class EntryHandler extends URLStreamHandler {
    private final ZipEntry entry;

    EntryHandler(ZipEntry entry) {
      this.entry = entry;
    }

    @Override
    protected URLConnection openConnection(URL location) {
      return new URLConnection(location) {
        @Override
        public void connect() {}

        @Override
        public InputStream getInputStream() throws IOException {
          return jar.getInputStream(entry);
        }
      };
    }
  }
}
