package dev.holdup.junit;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** What the annotations and JUnit's configuration say about one test. */
final class Settings {
  static final String GRACE = "junit.holdup.grace";
  private static final String LOCK_ORDER = "junit.holdup.lock-order";

  private static final String EVENT_LOOPS = "junit.holdup.event-loops";

  private final ExtensionContext test;

  Settings(ExtensionContext test) {
    this.test = test;
  }

  String grace() {
    return test.getConfigurationParameter(GRACE).orElse("1s");
  }

  boolean checksLockOrder() {
    return isAskedFor(LOCK_ORDER, HoldupLockOrder.class);
  }

  boolean checksEventLoops() {
    return isAskedFor(EVENT_LOOPS, HoldupEventLoops.class);
  }

  private boolean isAskedFor(String parameter, Class<? extends Annotation> annotation) {
    String all = test.getConfigurationParameter(parameter).orElse("false").strip();
    if (!all.equalsIgnoreCase("true") && !all.equalsIgnoreCase("false")) {
      throw new ExtensionConfigurationException(parameter + "=" + all + " is not true or false");
    }
    return Boolean.parseBoolean(all) || annotations(annotation).findAny().isPresent();
  }

  /** Takes a lock's name. */
  Predicate<String> excused() {
    List<List<String>> lists =
        annotations(HoldupIgnore.class).map(one -> List.of(one.value())).toList();
    Set<String> names =
        Stream.concat(lists.stream().flatMap(List::stream), fields()).collect(Collectors.toSet());
    return lists.contains(List.<String>of()) ? any -> true : names::contains;
  }

  private Stream<String> fields() {
    return elements()
        .filter(Class.class::isInstance)
        .flatMap(
            type ->
                AnnotationSupport.findAnnotatedFields((Class<?>) type, HoldupIgnore.class).stream())
        .map(field -> field.getDeclaringClass().getName() + '.' + field.getName());
  }

  private <A extends Annotation> Stream<A> annotations(Class<A> type) {
    return elements().flatMap(element -> AnnotationSupport.findAnnotation(element, type).stream());
  }

  /** The method, and the classes around it. */
  private Stream<AnnotatedElement> elements() {
    return Stream.iterate(
            Optional.of(test),
            Optional::isPresent,
            inner -> inner.flatMap(ExtensionContext::getParent))
        .flatMap(context -> context.flatMap(ExtensionContext::getElement).stream());
  }
}
