package dev.holdup.instrument.edit;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.instrument.code.ClassFiles;
import dev.holdup.instrument.code.LockNames;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.ParsedClass.MethodBody;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.sites.ClassScan;
import dev.holdup.instrument.sites.Detail;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.instrument.sites.MethodSites;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.instrument.sites.SiteReader;
import dev.holdup.instrument.sites.SureUnlock;
import dev.holdup.state.site.Hooking;
import dev.holdup.state.site.LoaderSites;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import dev.holdup.state.site.Sites;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;

/**
 * Rewrites the methods of an application class that lock, and copies the rest byte for byte. The
 * same input gives the same output. A method that cannot be rewritten safely stays as it is, and
 * its sites are registered all the same, to name the locks that threads are seen waiting for there.
 */
public final class ClassRewriter {
  /** HotSpot never compiles a method with more bytes of code than this. */
  static final int HUGE_METHOD = 8000;

  private static final String NO_ROOM = "the table of sites is full";

  private final LockCalls calls;
  private final Detail detail;
  private final Sites sites;
  private final Health health;

  public ClassRewriter(LockCalls calls, Detail detail, Sites sites, Health health) {
    this.calls = calls;
    this.detail = detail;
    this.sites = sites;
    this.health = health;
  }

  /**
   * The new class file, or null to leave the class alone.
   *
   * @param hasFile whether the class's monitors can be read later from its file, if they matter
   */
  public byte @Nullable [] rewrite(
      ClassReader reader,
      byte[] bytes,
      @Nullable ClassLoader loader,
      @Nullable ProtectionDomain domain,
      boolean hasFile) {
    ClassScan scan = new ClassScan(reader, calls);
    String className = LockNames.dotted(reader.getClassName());
    if (!scan.found()) {
      return null;
    }
    LoaderSites definer = sites.definer(loader);
    if (definer == null) {
      health.add(Count.UNTRACKED_SITES, 1);
      health.skipped(Count.CLASSES_SKIPPED, className, NO_ROOM);
      return null;
    }
    definer.countClass();
    if (hasFile && scan.hasOnlyMonitors() && !detail.mayHook(className)) {
      leaveUnread(className, scan, definer);
      return null;
    }
    sites.replace(className, Hooking.UNREAD, Hooking.FIXED);
    sites.replace(className, Hooking.UNREADABLE, Hooking.FIXED);
    ParsedClass type = new ParsedClass(bytes, scan);
    SiteReader.ClassSites found;
    try (ClassFiles files = new ClassFiles(domain)) {
      found = SiteReader.read(type, calls, files);
    }
    for (MethodBody body : found.unreadable()) {
      skipped(reader, body, "its values cannot be followed");
    }
    for (Site site : found.monitors()) {
      health.add(Count.UNTRACKED_SITES, sites.register(site, definer) == Sites.NONE ? 1 : 0);
    }
    Set<Site> sure = SureUnlock.among(found.methods());
    List<MethodBody> changed = new ArrayList<>();
    for (MethodSites method : found.methods()) {
      try {
        if (hook(type, method, sure, definer)) {
          changed.add(method.body());
        }
      } catch (UnsupportedShape e) {
        skipped(reader, method.body(), String.valueOf(e.getMessage()));
      }
    }
    return writeWithinLimits(reader, scan, changed);
  }

  /**
   * Registers the class's own monitors alone, since other code that locks them takes their names.
   */
  private void leaveUnread(String className, ClassScan scan, LoaderSites definer) {
    List<String> own = scan.ownMonitors(className);
    for (String lock : own.isEmpty() ? List.of("") : own) {
      int id = sites.register(Site.ofUnread(className, lock), definer, Hooking.UNREAD);
      health.add(Count.UNTRACKED_SITES, id == Sites.NONE ? 1 : 0);
    }
  }

  private void skipped(ClassReader reader, MethodBody body, String reason) {
    String name = LockNames.dotted(reader.getClassName()) + '.' + body.code().name;
    health.skipped(Count.METHODS_SKIPPED, name, reason);
  }

  /**
   * Registers a method's sites and inserts their hooks. Returns whether the method changed.
   *
   * @param sure the sites that cannot leak
   */
  private boolean hook(ParsedClass type, MethodSites method, Set<Site> sure, LoaderSites definer)
      throws UnsupportedShape {
    List<HookPoint> points = new ArrayList<>();
    int[] ids = new int[method.points().size()];
    int untracked = 0;
    boolean changes = !method.timedWaits().isEmpty();
    for (HookPoint point : method.points()) {
      Hooking hooking = Hooking.FIXED;
      if (sure.contains(point.site())) {
        hooking = detail.hooks(point.site()) ? Hooking.HOOKED : Hooking.UNCHANGED;
      }
      int id = sites.register(point.site(), definer, hooking);
      untracked += id == Sites.NONE ? 1 : 0;
      if (hooking != Hooking.UNCHANGED) {
        ids[points.size()] = id;
        points.add(point);
        changes |= point.site().operation() != Operation.UNLOCK;
      }
    }
    if (untracked > 0) {
      health.add(Count.UNTRACKED_SITES, untracked);
      throw new UnsupportedShape(NO_ROOM);
    }
    if (!changes) {
      return false;
    }
    insert(
        type,
        new MethodSites(method.body(), method.flow(), points, method.timedWaits()),
        Arrays.copyOf(ids, points.size()));
    // The widest hook takes an object, an int and two longs, on top of a long that was returned.
    method.body().code().maxStack += 7;
    if (method.body().code().maxLocals > 0xFFFF || method.body().code().maxStack > 0xFFFF) {
      throw new UnsupportedShape("it has no room for more values");
    }
    return true;
  }

  private static void insert(ParsedClass type, MethodSites method, int[] ids)
      throws UnsupportedShape {
    List<Object> added = new ArrayList<>();
    Set<AbstractInsnNode> wanted = new HashSet<>();
    MonitorHooks monitors = new MonitorHooks(method, added, wanted);
    Tokens tokens = new Tokens(method, ids, added);
    if (added.isEmpty()) {
      CallHooks.insert(method, ids, tokens, method.body().code().maxLocals);
      return;
    }
    MethodEditor editor =
        new MethodEditor(type, method.body().code(), method.flow(), added, wanted);
    List<MethodEditor.Exit> exits = new ArrayList<>();
    if (tokens.size() > 0) {
      exits.add(tokens);
    }
    monitors.insert(type, editor, ids, exits);
    CallHooks.insert(method, ids, tokens, editor.scratch);
    editor.finish(exits);
  }

  /**
   * Writes the class, and writes it again without any method that has outgrown a size limit. A
   * method's size is known only once it is written.
   */
  private byte @Nullable [] writeWithinLimits(
      ClassReader reader, ClassScan before, List<MethodBody> changed) {
    while (!changed.isEmpty()) {
      List<MethodBody> fitting = new ArrayList<>();
      try {
        byte[] bytes = write(reader, changed);
        ClassScan after = new ClassScan(new ClassReader(bytes), calls);
        for (MethodBody body : changed) {
          if (!hasOutgrownTheJit(before, after, body)) {
            fitting.add(body);
          } else {
            skipped(reader, body, "it would grow past what the JIT compiles");
          }
        }
        if (fitting.size() == changed.size()) {
          return bytes;
        }
      } catch (MethodTooLargeException e) {
        for (MethodBody body : changed) {
          if (!body.code().name.equals(e.getMethodName())
              || !body.code().desc.equals(e.getDescriptor())) {
            fitting.add(body);
          } else {
            skipped(reader, body, "it would grow past what a class file allows");
          }
        }
        if (fitting.size() == changed.size()) {
          throw e;
        }
      }
      changed = fitting;
    }
    return null;
  }

  public static boolean hasOutgrownTheJit(ClassScan before, ClassScan after, MethodBody body) {
    return after.codeSize(body.index()) > HUGE_METHOD
        && before.codeSize(body.index()) <= HUGE_METHOD;
  }

  public static byte[] write(ClassReader reader, List<MethodBody> changed) {
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Replacer(writer, changed), 0);
    return writer.toByteArray();
  }

  /** Passes a class through, with the changed methods in place of their originals. */
  private static final class Replacer extends ClassVisitor {
    private final List<MethodBody> changed;
    private int visited;
    private int replaced;

    Replacer(ClassWriter writer, List<MethodBody> changed) {
      super(Opcodes.ASM9, writer);
      this.changed = changed;
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      int index = visited++;
      if (replaced < changed.size() && changed.get(replaced).index() == index) {
        changed.get(replaced++).code().accept(cv);
        return null;
      }
      return super.visitMethod(access, name, descriptor, signature, exceptions);
    }
  }
}
