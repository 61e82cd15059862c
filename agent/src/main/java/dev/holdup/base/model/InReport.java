package dev.holdup.base.model;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * How a record component appears in the JSON report. Without this annotation it is a field of the
 * same name, which is {@link Presence#OPTIONAL} if it is a list and otherwise required.
 *
 * <p>The document is the record {@code Report} and the model's records in it, which {@code
 * RecordJson} writes and reads. To add a field, add a component marked {@code OPTIONAL} and fill it
 * where the record is made. A field at the top level also passes through {@link Snapshot}. The
 * tests compare the output with stored reports, so they fail if a component is renamed.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface InReport {
  Presence value() default Presence.REQUIRED;

  /** The field's name, if it differs from the component's. */
  String name() default "";

  /** When a field is written. An absent one reads as empty, zero, false or null. */
  enum Presence {
    /** Always written. A report without it is refused. */
    REQUIRED,
    /** Written unless null. Every new field needs this or the next, so that old reports open. */
    OPTIONAL,
    /** Left out if it is null, empty or zero. */
    UNLESS_EMPTY,
    /** The component is a record, whose fields are written directly into the enclosing object. */
    INLINE,
    NEVER
  }
}
