package dev.holdup.libraries.known;

import dev.holdup.libraries.adapter.Adapter;
import dev.holdup.libraries.adapter.Member;
import org.jspecify.annotations.Nullable;

/** The names that users give Spring's executors and schedulers. */
public final class SpringExecutors {
  private static final String BASE = "org.springframework.util.CustomizableThreadCreator";

  private final Member outer = new Member("this$0");
  private final Member beanName = new Member("beanName");
  private final Member prefix = new Member("threadNamePrefix");

  /** Whether a thread factory is a Spring executor, which is its own factory by default. */
  public boolean isExecutor(Object factory) {
    return beanName.isIn(factory);
  }

  /** The name of the executor that this object is an inner part of. */
  public @Nullable String around(Object part) {
    return of(outer.ifPresent(part));
  }

  /** Its bean's name, or else the prefix of its threads, unless that is only its class's name. */
  public @Nullable String of(@Nullable Object executor) {
    if (executor == null || !Adapter.isA(executor.getClass(), BASE)) {
      return null;
    } else if (beanName.ifPresent(executor) instanceof String bean) {
      return bean;
    }
    String threads = prefix.ifPresent(executor) instanceof String text ? text : "";
    int end = threads.length();
    while (end > 0 && !Character.isLetterOrDigit(threads.charAt(end - 1))) {
      end--;
    }
    String name = threads.substring(0, end);
    String type = executor.getClass().getName().replace('$', '.');
    return name.isEmpty() || type.endsWith('.' + name) ? null : name;
  }
}
