package dev.holdup.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Excuses a test, or all those of a class and of the classes nested in it. With names, it excuses
 * only those locks. On a field of a test class, it excuses the lock that has that field's name.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE, ElementType.FIELD})
public @interface HoldupIgnore {
  /**
   * Locks as a failure names them, such as {@code com.acme.Client.bulkhead}. None stands for all.
   */
  String[] value() default {};
}
