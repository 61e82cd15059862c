package dev.holdup.libraries.trace;

import static dev.holdup.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import brave.Tracing;
import dev.holdup.base.model.TraceContext;
import dev.holdup.testkit.Launch;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.common.ComponentLoader;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.ContextStorage;
import io.opentelemetry.context.Scope;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ApplicationTracesTest {
  private static final String TRACE = "ab".repeat(16);
  private static final String FIRST = "01".repeat(8);
  private static final String SECOND = "02".repeat(8);

  @AutoClose private final ApplicationTraces traces = new ApplicationTraces();

  @Test
  void readsEachLoadersOwnCopyAndLoadsNothingForIt() throws Exception {
    try (Application one = new Application(true);
        Application two = new Application(true)) {
      assertThat(traces.current()).isNull();
      try (AutoCloseable scope = one.enter(FIRST)) {
        awaitCurrent(new TraceContext(TRACE, FIRST, true));
      }
      try (AutoCloseable scope = two.enter(SECOND)) {
        awaitCurrent(new TraceContext(TRACE, SECOND, false));
      }
      int loaded = one.defined.size();
      assertThat(traces.current()).isNull();
      assertThat(one.defined).hasSize(loaded);
    }
  }

  @Test
  void findsACopyThatWasLoadedEarlier() throws Exception {
    try (Application application = new Application(false);
        AutoCloseable scope = application.enter(FIRST)) {
      traces.lookAt(application.defined.toArray(new Class<?>[0]));
      awaitCurrent(new TraceContext(TRACE, FIRST, true));
    }
  }

  @Test
  void leavesTheStorageOpenToWrappersAndSurvivesOneThatComesBack() throws Exception {
    try (Application application = new Application(true);
        Application later = new Application(true)) {
      application.loadClass(Span.class.getName());
      application.loadClass("io.opentelemetry.context.LazyStorage");
      // Copies are examined in order, so once this one is read the first has had its turn.
      try (AutoCloseable scope = later.enter(SECOND)) {
        awaitCurrent(new TraceContext(TRACE, SECOND, false));
      }

      AtomicInteger reads = new AtomicInteger();
      Consumer<Runnable> wrapper = application.create(Wrapping.class);
      wrapper.accept(
          () -> {
            reads.incrementAndGet();
            traces.current();
          });
      try (AutoCloseable scope = application.enter(FIRST)) {
        awaitCurrent(new TraceContext(TRACE, FIRST, true));
        reads.set(0);
        traces.current();
        assertThat(reads).hasValue(1);
      }
    }
  }

  @Test
  void aReaderLastsAsLongAsItsLoaderAndNoLonger() throws Exception {
    awaitCollection(deployAndUndeploy());

    assertThat(traces.current()).isNull();
  }

  @Test
  void theApplicationDoesNotKeepADetachedAgentAlive() throws Exception {
    try (Application application = new Application(false);
        AutoCloseable scope = application.enter(FIRST)) {
      awaitCollection(attachAndDetach(application));
    }
  }

  private static WeakReference<ClassLoader> attachAndDetach(Application application)
      throws Exception {
    URL[] classes = {Launch.locationOf(ApplicationTraces.class).toUri().toURL()};
    try (URLClassLoader agent = new URLClassLoader(classes, ClassLoader.getPlatformClassLoader())) {
      Class<?> type = agent.loadClass(ApplicationTraces.class.getName());
      try (AutoCloseable copy = (AutoCloseable) type.getConstructor().newInstance()) {
        Object loaded = application.defined.toArray(new Class<?>[0]);
        type.getMethod("lookAt", Class[].class).invoke(copy, loaded);
        eventually(() -> assertThat(type.getMethod("current").invoke(copy)).isNotNull());
      }
      return new WeakReference<>(agent);
    }
  }

  private static void awaitCollection(WeakReference<ClassLoader> loader) throws Exception {
    eventually(
        () -> {
          System.gc();
          assertThat(loader.get()).isNull();
        });
  }

  private WeakReference<ClassLoader> deployAndUndeploy() throws Exception {
    try (Application application = new Application(true);
        AutoCloseable scope = application.enter(FIRST)) {
      awaitCurrent(new TraceContext(TRACE, FIRST, true));
      System.gc();
      assertThat(traces.current()).isNotNull();
      return new WeakReference<>(application);
    }
  }

  @Test
  void readsBraveAndPadsItsShortIds() throws Exception {
    brave.propagation.TraceContext span =
        brave.propagation.TraceContext.newBuilder().traceId(10).spanId(11).sampled(true).build();
    traces.lookAt(new Class<?>[] {Tracing.class});
    try (Tracing tracing = Tracing.newBuilder().localIp("127.0.0.1").build()) {
      try (AutoCloseable scope = tracing.currentTraceContext().newScope(span)) {
        awaitCurrent(new TraceContext("0".repeat(31) + "a", "0".repeat(15) + "b", true));
      }
      assertThat(traces.current()).isNull();
    }
  }

  private void awaitCurrent(TraceContext expected) throws Exception {
    eventually(() -> assertThat(traces.current()).isEqualTo(expected));
  }

  /** Makes a span current. Only the first is sampled. */
  public static final class Entering implements Function<String, AutoCloseable> {
    @Override
    @SuppressWarnings("MustBeClosedChecker")
    public AutoCloseable apply(String spanId) {
      TraceFlags flags =
          spanId.startsWith("01") ? TraceFlags.getSampled() : TraceFlags.getDefault();
      return Span.wrap(SpanContext.create("ab".repeat(16), spanId, flags, TraceState.getDefault()))
          .makeCurrent();
    }
  }

  /** Wraps the context storage, which works only before its first use. */
  public static final class Wrapping implements Consumer<Runnable> {
    @Override
    public void accept(Runnable onRead) {
      ContextStorage.addWrapper(
          storage ->
              new ContextStorage() {
                @Override
                public Scope attach(Context context) {
                  return storage.attach(context);
                }

                @Override
                public Context current() {
                  onRead.run();
                  return storage.current();
                }
              });
    }
  }

  /** A loader with its own OpenTelemetry API, which may report its classes as the JVM would. */
  private final class Application extends URLClassLoader {
    final List<Class<?>> defined = new CopyOnWriteArrayList<>();
    private final boolean watched;

    Application(boolean watched) throws IOException {
      super(urls(), ClassLoader.getPlatformClassLoader());
      this.watched = watched;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (watched) {
        traces.transform(this, name.replace('.', '/'), null, null, new byte[0]);
      }
      Class<?> type = super.findClass(name);
      defined.add(type);
      return type;
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T create(Class<?> copy) throws ReflectiveOperationException {
      return (T) loadClass(copy.getName()).getConstructor().newInstance();
    }

    AutoCloseable enter(String spanId) throws ReflectiveOperationException {
      Function<String, AutoCloseable> entering = create(Entering.class);
      return entering.apply(spanId);
    }
  }

  private static URL[] urls() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Class<?> member :
        List.of(Entering.class, Span.class, Context.class, ComponentLoader.class)) {
      urls.add(Launch.locationOf(member).toUri().toURL());
    }
    return urls.toArray(new URL[0]);
  }
}
