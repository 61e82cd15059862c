package dev.holdup.instrument.code;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.analysis.BasicValue;

/** A value about which more is known than its type: where it came from. */
@SuppressWarnings("ReferenceEquality") // Instructions are identities.
public final class TracedValue extends BasicValue {
  /** The source of {@code this}. */
  public static final AbstractInsnNode THIS = new InsnNode(-1);

  /** The source of a value, such as null, that adopts the other source where two paths meet. */
  static final AbstractInsnNode ANY = new InsnNode(-1);

  /** The field read, accessor call or constant that gave the value on every path, if one did. */
  final @Nullable AbstractInsnNode source;

  /** The {@code new} instructions of semaphores that gave the value on some path. */
  final Set<AbstractInsnNode> creations;

  TracedValue(Type type, @Nullable AbstractInsnNode source, Set<AbstractInsnNode> creations) {
    super(type);
    this.source = source;
    this.creations = creations;
  }

  public static @Nullable AbstractInsnNode sourceOf(BasicValue value) {
    return value instanceof TracedValue traced ? traced.source : null;
  }

  public static Set<AbstractInsnNode> creationsOf(BasicValue value) {
    return value instanceof TracedValue traced ? traced.creations : Set.of();
  }

  /** What is known where two paths meet. Returns {@code old} itself if nothing changes. */
  static BasicValue merge(BasicValue old, BasicValue added) {
    if (old == added || old == UNINITIALIZED_VALUE) {
      return old;
    }
    if (!old.getType().equals(added.getType())) {
      return UNINITIALIZED_VALUE;
    }
    AbstractInsnNode source = sourceOf(old);
    if (source == ANY) {
      source = sourceOf(added);
    } else if (sourceOf(added) != ANY && !same(source, sourceOf(added))) {
      source = null;
    }
    if (creationsOf(added).isEmpty() || creationsOf(old).containsAll(creationsOf(added))) {
      return source == sourceOf(old)
          ? old
          : new TracedValue(old.getType(), source, creationsOf(old));
    }
    Set<AbstractInsnNode> creations = new HashSet<>(creationsOf(old));
    creations.addAll(creationsOf(added));
    return new TracedValue(old.getType(), source, creations);
  }

  private static boolean same(@Nullable AbstractInsnNode one, @Nullable AbstractInsnNode other) {
    if (one instanceof FieldInsnNode a && other instanceof FieldInsnNode b) {
      return a.owner.equals(b.owner) && a.name.equals(b.name);
    }
    if (one instanceof MethodInsnNode a && other instanceof MethodInsnNode b) {
      return a.owner.equals(b.owner) && a.name.equals(b.name);
    }
    return one == other;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof TracedValue traced
            && getType().equals(traced.getType())
            && source == traced.source
            && creations.equals(traced.creations));
  }

  @Override
  public int hashCode() {
    return creations.hashCode();
  }
}
