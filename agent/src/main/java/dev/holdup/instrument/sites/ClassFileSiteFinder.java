package dev.holdup.instrument.sites;

import dev.holdup.base.budget.Budget;
import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.state.site.Cleanup;
import dev.holdup.state.site.Hooking;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.SiteFinder;
import dev.holdup.state.site.Sites;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Reads sites from class files. Its caches hold only text, so they keep no class alive. {@link
 * #creation} and {@link #name} can run in a hook, so they use no lambda.
 */
public final class ClassFileSiteFinder implements SiteFinder {
  private static final int MAX_CREATORS = Budget.CREATORS.entries();

  /** The sites at which a thread can be found waiting. */
  private static final Set<Operation> WAITS =
      Set.of(Operation.BLOCK, Operation.METHOD, Operation.LOCK, Operation.ACQUIRE);

  private final LockCalls calls;
  private final Sites sites;
  private final Health health;
  private final Supplier<Class<?>[]> loaded;

  /** Has the JVM hand over the classes that are {@link Hooking#UNREADABLE}. */
  private final Runnable retransform;

  private final Set<String> scanned = ConcurrentHashMap.newKeySet();
  private final Map<String, String> byCall = new ConcurrentHashMap<>();
  private final Map<String, List<Site>> byCreator = new ConcurrentHashMap<>();

  public ClassFileSiteFinder(
      LockCalls calls,
      Sites sites,
      Health health,
      Supplier<Class<?>[]> loaded,
      Runnable retransform) {
    this.loaded = loaded;
    this.retransform = retransform;
    this.calls = calls;
    this.sites = sites;
    this.health = health;
  }

  @Override
  public void scanUnread(String className) {
    scanUnread(Set.of(className));
    if (sites.has(className, Hooking.UNREADABLE)) {
      retransform.run();
    }
  }

  /** Registers the sites of the loaded classes with these names. */
  public void scanUnread(Set<String> classNames) {
    for (Class<?> type : loaded.get()) {
      if (classNames.contains(type.getName())) {
        List<Site> found = read(type, calls);
        for (Site site : found) {
          int id = sites.register(site, sites.definer(type.getClassLoader()), Hooking.UNCHANGED);
          health.add(Count.UNTRACKED_SITES, id == Sites.NONE ? 1 : 0);
        }
        if (found.isEmpty()) {
          sites.replace(type.getName(), Hooking.UNREAD, Hooking.UNREADABLE);
        }
      }
    }
    for (String className : classNames) {
      sites.replace(className, Hooking.UNREAD, Hooking.FIXED);
    }
  }

  @Override
  public void scanJdkClass(String className) {
    if (scanned.contains(className)) {
      return;
    }
    Class<?> type;
    try {
      type = Class.forName(className, false, ClassLoader.getPlatformClassLoader());
    } catch (ClassNotFoundException | LinkageError e) {
      return;
    }
    for (Site site : read(type, calls)) {
      if (WAITS.contains(site.operation()) && sites.register(site) == Sites.NONE) {
        health.add(Count.UNTRACKED_SITES, 1);
      }
    }
    scanned.add(className);
  }

  @Override
  public @Nullable Site creation(Class<?> creator, String methodName, int line, Class<?> created) {
    String key = creator.getName() + ' ' + created.getName();
    List<Site> known = byCreator.get(key);
    if (known == null) {
      known = read(creator, LockCalls.creating(created));
      if (byCreator.size() >= MAX_CREATORS) {
        byCreator.clear();
      }
      byCreator.put(key, known);
    }
    // A frame that was running during an attach has no line: take the method's first.
    Site first = null;
    for (Site site : known) {
      if (site.operation() == Operation.CREATE && site.methodName().equals(methodName)) {
        if (site.line() == line) {
          return site;
        }
        first = first == null ? site : first;
      }
    }
    return first;
  }

  @Override
  public @Nullable String name(
      Class<?> caller, StackTraceElement frame, StackTraceElement callee, boolean made) {
    String key = frame + " " + callee + made;
    String name = byCall.get(key);
    if (name != null) {
      return name;
    }
    try (ClassFiles files = new ClassFiles(caller.getProtectionDomain())) {
      byte[] bytes = files.of(caller);
      name = bytes == null ? null : CallerNames.of(bytes, files, frame, callee, made);
    } catch (UnsupportedShape | RuntimeException e) {
      return null; // Too new, malformed, or its loader has been closed.
    }
    if (name != null && byCall.size() < MAX_CREATORS) {
      byCall.put(key, name);
    }
    return name;
  }

  @Override
  public Cleanup cleanup(Class<?> type, Cleanup.Question question) {
    try (ClassFiles files = new ClassFiles(type.getProtectionDomain())) {
      byte[] bytes = files.of(type);
      return bytes == null ? Cleanup.UNKNOWN : Cleanups.read(bytes, question);
    } catch (UnsupportedShape | RuntimeException e) {
      return Cleanup.UNKNOWN; // Too new, malformed, or its loader has been closed.
    }
  }

  private static List<Site> read(Class<?> type, LockCalls calls) {
    List<Site> found = new ArrayList<>();
    try (ClassFiles files = new ClassFiles(type.getProtectionDomain())) {
      byte[] bytes = files.of(type);
      if (bytes != null) {
        ParsedClass parsed = new ParsedClass(bytes, new ClassScan(new ClassReader(bytes), calls));
        SiteReader.ClassSites all = SiteReader.read(parsed, calls, files);
        found.addAll(all.monitors());
        for (MethodSites method : all.methods()) {
          for (HookPoint point : method.points()) {
            found.add(point.site());
          }
        }
      }
      return found;
    } catch (RuntimeException e) {
      return List.of(); // Too new, malformed, or its loader has been closed.
    }
  }
}
