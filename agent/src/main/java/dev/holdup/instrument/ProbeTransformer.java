package dev.holdup.instrument;

import dev.holdup.instrument.code.LockNames;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.instrument.code.ParsedClass.MethodBody;
import dev.holdup.instrument.code.UnsupportedShape;
import dev.holdup.instrument.edit.ClassRewriter;
import dev.holdup.instrument.edit.ProbeHooks;
import dev.holdup.instrument.sites.ClassScan;
import dev.holdup.instrument.sites.LockCalls;
import dev.holdup.libraries.ClassVersions;
import dev.holdup.libraries.adapter.Adapters;
import dev.holdup.libraries.adapter.Adapters.Numbered;
import dev.holdup.libraries.adapter.Probe;
import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Puts the adapters' probes into the classes of pools and executors. It comes after the transformer
 * of application classes, whose sites must keep the bytecode indexes of the original.
 */
final class ProbeTransformer implements ClassFileTransformer {
  private final Adapters adapters;
  private final LockCalls calls;

  ProbeTransformer(Adapters adapters, LockCalls calls) {
    this.adapters = adapters;
    this.calls = calls;
  }

  boolean covers(Class<?> type) {
    return !adapters.in(type.getName()).isEmpty();
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String internalName,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    List<Numbered> probes =
        internalName == null ? List.of() : adapters.in(LockNames.dotted(internalName));
    if (probes.isEmpty()) {
      return null;
    }
    String className = probes.get(0).probe().className();
    try {
      adapters.loaded(className);
      byte[] woven = weave(loader == null ? ClassVersions.readable(bytes) : bytes, probes);
      return woven == null ? null : ClassVersions.restore(woven, bytes);
    } catch (Throwable e) {
      String reason = e instanceof UnsupportedShape ? e.getMessage() : e.toString();
      for (Numbered one : probes) {
        one.adapter().disable(className + " cannot be hooked (" + reason + ")");
      }
      return null;
    }
  }

  private byte @Nullable [] weave(byte[] bytes, List<Numbered> probes) throws UnsupportedShape {
    ParsedClass type = new ParsedClass(bytes, new ParsedClass.Named(methods(probes)));
    for (Numbered one : probes) {
      requireFound(type, one);
    }
    List<MethodBody> changed = new ArrayList<>();
    for (MethodBody body : type.bodies) {
      List<Numbered> its = new ArrayList<>();
      for (Numbered one : probes) {
        if (!one.adapter().isDisabled() && ProbeHooks.fits(type, body, one)) {
          its.add(one);
        }
      }
      if (!its.isEmpty()) {
        new ProbeHooks(type, body, its).insert();
        changed.add(body);
      }
    }
    return changed.isEmpty() ? null : write(new ClassReader(bytes), changed);
  }

  private static Set<String> methods(List<Numbered> probes) {
    Set<String> names = new HashSet<>();
    for (Numbered one : probes) {
      if (one.probe().methods().isEmpty() || one.probe().purpose() == Probe.Purpose.RESIZE) {
        return Set.of();
      }
      names.addAll(one.probe().methods());
    }
    return names;
  }

  private static void requireFound(ParsedClass type, Numbered one) {
    Probe probe = one.probe();
    boolean found = !probe.required();
    for (MethodBody body : type.bodies) {
      found |= ProbeHooks.fits(type, body, one);
    }
    if (!found) {
      one.adapter()
          .disable(
              probe.calls().isEmpty()
                  ? probe.className() + " has no code for a method " + probe.methods().get(0)
                  : probe.className() + " does not wait in the usual way");
    }
  }

  private byte[] write(ClassReader reader, List<MethodBody> changed) throws UnsupportedShape {
    byte[] bytes = ClassRewriter.write(reader, changed);
    ClassScan before = new ClassScan(reader, calls);
    ClassScan after = new ClassScan(new ClassReader(bytes), calls);
    for (MethodBody body : changed) {
      if (ClassRewriter.hasOutgrownTheJit(before, after, body)) {
        throw new UnsupportedShape(body.code().name + " would grow past what the JIT compiles");
      }
    }
    return bytes;
  }
}
