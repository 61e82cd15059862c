package dev.holdup.scan.loops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdup.libraries.Application;
import dev.holdup.libraries.adapter.ExecutorAdapter;
import dev.holdup.libraries.known.Netty;
import dev.holdup.state.site.CallStack;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which stacks of an event loop that stands still are blocks. */
class BlockingTest {
  private static final String PARK = "java.util.concurrent.locks.LockSupport.park ";
  private static final String LOCK = PARK + "java.util.concurrent.locks.ReentrantLock.lock ";

  @ParameterizedTest
  @CsvSource({
    "ALWAYS, false, java.lang.Thread.sleep",
    "ALWAYS, false, java.net.Socket$SocketInputStream.read org.postgresql.core.PGStream.receive",
    "ALWAYS, false, java.lang.Object.wait io.netty.util.concurrent.DefaultPromise.await",
    "ALWAYS, false, " + PARK + "java.util.concurrent.CompletableFuture.join",
    "ALWAYS, false, " + LOCK,
    "ALWAYS, true, com.acme.Cache.get",
    "IF_LONG, true, java.util.concurrent.ConcurrentHashMap.compute",
    "IF_LONG, false, " + LOCK + "ch.qos.logback.core.OutputStreamAppender.writeBytes",
    "IF_LONG, false, java.io.FileOutputStream.writeBytes",
    "NONE, false, com.acme.Report.render",
    "NONE, false, sun.nio.ch.SocketChannelImpl.write io.netty.channel.Socket.doWrite",
    "NONE, false, " + LOCK + "io.netty.buffer.PoolArena.lock",
    "NONE, true, io.netty.buffer.PoolArena.allocate",
    "NONE, false, java.io.RandomAccessFile.read java.lang.ClassLoader.loadClass"
  })
  void theCallsInsideAHandlerDecide(Blocking expected, boolean atMonitor, String calls) {
    Application.define(List.of("dev.holdup.", "com.acme."), "");
    StackTraceElement[] frames =
        Stream.of((calls + " com.acme.Handler.handle").split(" ", -1))
            .map(BlockingTest::frame)
            .toArray(StackTraceElement[]::new);
    ExecutorAdapter netty = (ExecutorAdapter) Netty.library().adapters.get(0);

    assertThat(Blocking.of(CallStack.of(frames), atMonitor, netty)).isEqualTo(expected);
  }

  private static StackTraceElement frame(String method) {
    int dot = method.lastIndexOf('.');
    return new StackTraceElement(method.substring(0, dot), method.substring(dot + 1), "A.java", 1);
  }
}
