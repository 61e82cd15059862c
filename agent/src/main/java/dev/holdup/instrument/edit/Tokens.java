package dev.holdup.instrument.edit;

import static org.objectweb.asm.Type.LONG_TYPE;

import dev.holdup.instrument.code.Code;
import dev.holdup.instrument.code.StackMaps;
import dev.holdup.instrument.sites.MethodSites;
import dev.holdup.instrument.sites.MethodSites.HookPoint;
import dev.holdup.state.site.Site;
import dev.holdup.state.site.Site.Operation;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Decides which of a method's calls share a token in a local variable.
 *
 * <p>A call that takes a lock or permits has one if the same method gives them back further down,
 * through the same field or through no field at all. A lock's call has two locals of its own, the
 * lock and the token. All calls of one semaphore share a single local. A constructor has none: it
 * cannot be wrapped in a catch before its object exists.
 */
final class Tokens implements MethodEditor.Exit {
  /** The most tokens for one lock, since each unlock has to check all of them. */
  private static final int MOST_OF_A_LOCK = 4;

  /** Bounds the growth of a method. Its other calls are left to the recorder. */
  private static final int MOST = 16;

  /**
   * The locals of one token.
   *
   * @param site the id of a lock's call; zero for permits
   */
  record Token(String lock, int site, int local) {
    Code heldSiteAndStamp() {
      return new Code().load(Code.OBJECT, local).site(site).load(LONG_TYPE, local + 1);
    }
  }

  private final List<Token> locks = new ArrayList<>();
  private final List<Token> permits = new ArrayList<>();

  /**
   * Assigns the tokens of one method.
   *
   * @param ids the site id of each of {@link MethodSites#points}
   * @param added receives the types of the new locals
   */
  Tokens(MethodSites sites, int[] ids, List<Object> added) {
    MethodNode method = sites.body().code();
    List<HookPoint> points = sites.points();
    for (int i = 0; i < ids.length && !method.name.equals("<init>") && size() < MOST; i++) {
      HookPoint point = points.get(i);
      String lock = point.site().lock();
      int local = method.maxLocals + Code.size(StackMaps.kinds(added));
      if (is(point, Operation.LOCK)
          && count(points, i, Operation.UNLOCK, lock) > 0
          && count(points, 0, Operation.LOCK, lock) <= MOST_OF_A_LOCK) {
        locks.add(new Token(lock, ids[i], local));
        added.add(StackMaps.OBJECT);
        added.add(Opcodes.LONG);
      } else if (is(point, Operation.ACQUIRE)
          && ofPermits(point) == null
          && count(points, i, Operation.RELEASE, lock) > 0) {
        permits.add(new Token(lock, 0, local));
        added.add(StackMaps.OBJECT);
      }
    }
  }

  /**
   * Whether the point is a call with this operation that can have a token. Method references,
   * resizing calls and calls in libraries that name their instances cannot.
   */
  private static boolean is(HookPoint point, Operation operation) {
    return point.site().operation() == operation
        && point.instruction() instanceof MethodInsnNode call
        && !call.name.equals("reducePermits")
        && point.label() == null
        && point.site().resize() != Site.Resize.ALWAYS;
  }

  private static int count(List<HookPoint> points, int from, Operation operation, String lock) {
    int count = 0;
    for (HookPoint point : points.subList(from, points.size())) {
      count += is(point, operation) && point.site().lock().equals(lock) ? 1 : 0;
    }
    return count;
  }

  int size() {
    return locks.size() + permits.size();
  }

  /** The tokens of all the calls that may take this point's lock. */
  List<Token> ofLock(HookPoint point) {
    List<Token> its = new ArrayList<>();
    for (Token token : locks) {
      if (token.lock.equals(point.site().lock())) {
        its.add(token);
      }
    }
    return its;
  }

  @Nullable Token ofPermits(HookPoint point) {
    for (Token token : permits) {
      if (token.lock.equals(point.site().lock()) && is(point, point.site().operation())) {
        return token;
      }
    }
    return null;
  }

  @Override
  public Code call(boolean thrown) {
    Code code = new Code();
    for (Token token : locks) {
      code.add(token.heldSiteAndStamp()).hook(Code.LOCKS, "leaving", "(Ljava/lang/Object;IJ)V");
    }
    for (Token token : permits) {
      code.load(Code.OBJECT, token.local).op(thrown ? Opcodes.ICONST_1 : Opcodes.ICONST_0);
      code.hook(Code.PERMITS, "leaving", "(Ljava/lang/Object;Z)V");
    }
    return code;
  }
}
