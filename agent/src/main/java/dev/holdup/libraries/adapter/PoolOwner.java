package dev.holdup.libraries.adapter;

import dev.holdup.base.model.Kind;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a pool's name from the object that creates it, for pools that do not know their name. */
public final class PoolOwner extends Adapter {

  private final String prefix;

  private final Member name = new Member("name");

  private String type = "";
  private Member parts = new Member("");
  private @Nullable String provisionalName;

  /**
   * Creates an adapter for owners that have a field {@code name}.
   *
   * @param prefix put before that name. Empty for Spring's container, which names beans
   * @param making the method in which an owner makes its pools
   */
  public PoolOwner(String title, String prefix, Probe making) {
    super(title, Kind.POOL, List.of(), making.optional());
    this.prefix = prefix;
  }

  /** Owners of this class keep their pools in this field, where an attach can find them. */
  public PoolOwner keeping(String className, String field) {
    type = className;
    parts = new Member(field);
    return this;
  }

  /** An owner has this name until it is given its real one. */
  public PoolOwner unnamedAs(String provisional) {
    provisionalName = provisional;
    return this;
  }

  public boolean isBean() {
    return prefix.isEmpty();
  }

  /** Whether an owner may get its name after it has created its pools. */
  public boolean namesLate() {
    return provisionalName != null;
  }

  @Override
  public @Nullable String name(Object owner) {
    return name.ifPresent(owner) instanceof String given && !given.equals(provisionalName)
        ? prefix + given
        : null;
  }

  /** Only owners that keep their pools can be found after an attach. */
  @Override
  public boolean describes(Class<?> candidate) {
    return isA(candidate, type);
  }

  /** Passes each of the owner's pools to the action with its name; for Spring, each bean. */
  public void forEachPart(Object owner, BiConsumer<String, Object> action) {
    Object found = parts.ifPresent(owner);
    String given = isBean() ? null : name(owner);
    if (found instanceof ConcurrentHashMap<?, ?> byKey) {
      byKey.forEach(
          (key, part) -> {
            if ((isBean() ? key : given) instanceof String its) {
              action.accept(its, part);
            }
          });
    } else if (found != null && given != null) {
      action.accept(given, found);
    }
  }
}
