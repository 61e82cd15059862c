package dev.holdup.instrument.sites;

import dev.holdup.instrument.code.Flow;
import dev.holdup.instrument.code.ParsedClass;
import dev.holdup.state.site.Site;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The places in one method that lock, in the order of its code.
 *
 * @param timedWaits calls of {@code Object.wait(long)} that need a hook
 */
public record MethodSites(
    ParsedClass.MethodBody body,
    Flow flow,
    List<HookPoint> points,
    List<MethodInsnNode> timedWaits) {

  /**
   * A site and its instruction, which for a synchronized method is the first.
   *
   * @param label reads the name that a known library gives {@code this}
   */
  public record HookPoint(AbstractInsnNode instruction, Site site, @Nullable FieldInsnNode label) {}
}
