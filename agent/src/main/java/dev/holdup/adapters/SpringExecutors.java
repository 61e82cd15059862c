package dev.holdup.adapters;

import org.jspecify.annotations.Nullable;

/** The names that users give Spring's executors and schedulers. */
final class SpringExecutors {
  private static final String BASE = "org.springframework.util.CustomizableThreadCreator";

  private final Member outer = new Member("this$0");
  private final Member beanName = new Member("beanName");
  private final Member prefix = new Member("threadNamePrefix");

  /** An executor is its own thread factory by default. A plain factory has no bean's name. */
  boolean isExecutor(Object factory) {
    return beanName.isIn(factory);
  }

  /** The name of the executor that this object is an inner part of. */
  @Nullable String around(Object part) {
    return of(outer.orNothing(part));
  }

  /** Its bean's name, or else the prefix of its threads, unless that is only its class's name. */
  @Nullable String of(@Nullable Object executor) {
    if (executor == null || !Adapter.isA(executor.getClass(), BASE)) {
      return null;
    } else if (beanName.orNothing(executor) instanceof String bean) {
      return bean;
    }
    String threads = prefix.orNothing(executor) instanceof String text ? text : "";
    int end = threads.length();
    while (end > 0 && !Character.isLetterOrDigit(threads.charAt(end - 1))) {
      end--;
    }
    String name = threads.substring(0, end);
    String type = executor.getClass().getName().replace('$', '.');
    return name.isEmpty() || type.endsWith('.' + name) ? null : name;
  }
}
