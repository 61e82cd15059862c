package dev.holdup.state.site;

import dev.holdup.base.jdk.Backtrace;
import dev.holdup.libraries.Application;
import dev.holdup.libraries.Pipelines;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one stack of a reactive borrow and the calls that assembled its pipeline, so that it is
 * named like any other borrow. The first frame of each assembly says that it ran earlier.
 */
public final class PipelineStacks {

  private static final long MIXER = 0x9E3779B97F4A7C15L;

  private PipelineStacks() {}

  /**
   * The current thread's calls, as far out as the application is assembling a pipeline. Null if it
   * is not, or if there is no room.
   */
  public static @Nullable CallStack assembling() {
    Throwable raw = new Throwable();
    long key = Backtrace.identity(raw) * MIXER;
    CallStack stack = KeptStacks.OWN.find(key);
    if (stack == null) {
      stack = CallStack.keep(assembly(raw.getStackTrace()), key);
    }
    return stack != null && stack.hasAnyOfTheApplication() ? stack : null;
  }

  /** Beyond a signal, the frames are of whoever happened to send that. */
  private static List<StackTraceElement> assembly(StackTraceElement[] all) {
    List<StackTraceElement> frames = new ArrayList<>();
    int end = 0;
    for (int i = 0; i < all.length && !Pipelines.signalsIn(all[i]); i++) {
      StackTraceElement frame = all[i];
      String type = frame.getClassName();
      if (CallStack.isAgent(type) || type.equals(PipelineStacks.class.getName())) {
        frames.clear();
        end = 0;
      } else if (frames.isEmpty()) {
        frames.add(new StackTraceElement(type, frame.getMethodName(), Pipelines.ASSEMBLED, -1));
      } else {
        frames.add(CallStack.textOf(frame));
        end =
            Application.contains(type) || Application.guardedBy(frame) != null
                ? frames.size()
                : end;
      }
    }
    return frames.subList(0, end);
  }

  /**
   * The borrow's frames, and then those of the assemblies, innermost first. A borrow that its
   * thread blocks on stays as it is, and so does one for which there is no room.
   */
  public static CallStack join(CallStack borrow, List<CallStack> assemblies) {
    long key = (borrow.fingerprint() + System.identityHashCode(borrow)) * MIXER;
    for (CallStack assembly : assemblies) {
      key = (key + assembly.fingerprint()) * MIXER;
    }
    CallStack joined = KeptStacks.OWN.find(key);
    if (joined == null && Pipelines.borrowsAlone(borrow.frames())) {
      List<StackTraceElement> frames = new ArrayList<>();
      for (StackTraceElement frame : borrow.frames()) {
        if (Pipelines.tellsOfTheBorrow(frame)) {
          frames.add(frame);
        }
      }
      for (CallStack assembly : assemblies) {
        Collections.addAll(frames, assembly.frames());
      }
      joined = CallStack.keep(frames, key);
    }
    return joined != null ? joined : borrow;
  }
}
