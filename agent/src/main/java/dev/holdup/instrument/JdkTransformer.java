package dev.holdup.instrument;

import dev.holdup.base.model.Health;
import dev.holdup.base.model.Health.Count;
import dev.holdup.base.model.Kind;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.libraries.ClassVersions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Hooks the JDK's few locking classes. Byte Buddy has woven the advice at build time, which would
 * otherwise take most of the agent's start, and a {@link Splice} fits each method into it. The
 * classes are loaded before this is added, so it acts only when one is retransformed, never under a
 * class loader's lock.
 */
final class JdkTransformer implements ClassFileTransformer {
  private final List<Class<?>> classes;
  private final Health health;
  private final ClassNode templates = new ClassNode();
  private volatile @Nullable Throwable failure;

  JdkTransformer(Set<Kind> kinds, Health health) {
    this.health = health;
    classes = JdkHook.classes(kinds);
  }

  /** Loads the woven advice. Call it once, before this transformer is added. */
  synchronized void readTemplates() {
    try (InputStream woven = JdkHook.class.getResourceAsStream('/' + JdkHook.TEMPLATES)) {
      new ClassReader(woven).accept(templates, ClassReader.EXPAND_FRAMES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<Class<?>> classes() {
    return classes;
  }

  /** The first failure to hook a class, kept because the JVM discards what a transformer throws. */
  @Nullable Throwable failure() {
    return failure;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    // HotSpot loads classes of its own while it prepares a module's first retransformation, and
    // passes the class being redefined with their bytes too. Only the name tells them apart.
    if (redefined == null
        || !classes.contains(redefined)
        || !Type.getInternalName(redefined).equals(name)) {
      return null;
    }
    try {
      return ClassVersions.restore(weave(redefined, ClassVersions.readable(bytes)), bytes);
    } catch (Throwable e) {
      if (failure == null) {
        failure = e;
      }
      health.add(Count.ERRORS_TRANSFORMER, 1);
      return null;
    }
  }

  /** Synchronized, because all classes share the templates' labels. */
  private synchronized byte[] weave(Class<?> type, byte[] bytes) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(reader, 0);
    reader.accept(new Weaver(type, writer), ClassReader.EXPAND_FRAMES);
    return writer.toByteArray();
  }

  private MethodNode template(JdkHook hook, String descriptor) {
    for (MethodNode template : templates.methods) {
      if (template.name.equals(hook.name()) && template.desc.equals(descriptor)) {
        return template;
      }
    }
    throw new IllegalStateException("there is no advice for " + hook + descriptor);
  }

  private final class Weaver extends ClassVisitor {
    private final Class<?> type;

    Weaver(Class<?> type, ClassWriter writer) {
      super(Opcodes.ASM9, writer);
      this.type = type;
    }

    @Override
    public MethodVisitor visitMethod(
        int access,
        String name,
        String descriptor,
        String signature,
        String @Nullable [] exceptions) {
      MethodVisitor writer = super.visitMethod(access, name, descriptor, signature, exceptions);
      JdkHook hook = JdkHook.of(type, name);
      // wait() and wait(long, int) call wait(long), so they are hooked only where that is native.
      if (hook == null
          || (hook == JdkHook.WAIT && descriptor.equals("(J)V") == LockCalls.isWaitNative())) {
        return writer;
      }
      Bindings bindings = new Bindings(type, descriptor, exceptions != null);
      return new Splice(type, name, template(hook, descriptor), bindings, writer).original;
    }
  }
}
