package programs.servers;

import static programs.servers.Load.await;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.activemq.artemis.core.config.Configuration;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.server.embedded.EmbeddedActiveMQ;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** Embedded Artemis with a journal on disk, and JMS producers and consumers over TCP. */
final class ArtemisWorkload implements Workload {
  private static final String QUEUE = "orders";
  private static final int CONSUMERS = 2;

  private final EmbeddedActiveMQ broker = new EmbeddedActiveMQ();
  private final AtomicLong sent = new AtomicLong();
  private final AtomicLong consumed = new AtomicLong();
  private ActiveMQConnectionFactory factory;
  private Connection producing;
  private Connection consuming;

  @Override
  public void start(Path folder, int port, int secondPort) throws Exception {
    String address = "tcp://127.0.0.1:" + port;
    Configuration config =
        new ConfigurationImpl()
            .setPersistenceEnabled(true)
            .setJournalType(JournalType.NIO)
            // Small, so that the journal moves on to new files during the load.
            .setJournalFileSize(1 << 20)
            // By default a disk that is 90% full blocks the producers.
            .setMaxDiskUsage(-1)
            .setSecurityEnabled(false)
            .addAcceptorConfiguration("tcp", address);
    config.setBrokerInstance(folder.toFile());
    broker.setConfiguration(config).start();

    factory = new ActiveMQConnectionFactory(address);
    producing = factory.createConnection();
    consuming = factory.createConnection();
    for (int i = 0; i < CONSUMERS; i++) {
      Session session = consuming.createSession(Session.AUTO_ACKNOWLEDGE);
      session
          .createConsumer(session.createQueue(QUEUE))
          .setMessageListener(message -> consumed.incrementAndGet());
    }
    consuming.start();
  }

  @Override
  public void addTo(Load load) throws JMSException {
    load.repeat("small", 1, Duration.ofMillis(40), sender(Session.AUTO_ACKNOWLEDGE, 1_000));
    load.repeat("transacted", 1, Duration.ofMillis(80), sender(Session.SESSION_TRANSACTED, 1_000));
    // Artemis streams a message of this size, and stores it in a file of its own.
    load.repeat("large", 1, Duration.ofSeconds(1), sender(Session.AUTO_ACKNOWLEDGE, 200_000));
  }

  /** Work for one thread only, which sends a persistent message over a session of its own. */
  private Load.Work sender(int mode, int length) throws JMSException {
    Session session = producing.createSession(mode);
    MessageProducer producer = session.createProducer(session.createQueue(QUEUE));
    String body = "x".repeat(length);
    return () -> {
      producer.send(session.createTextMessage(body));
      if (session.getTransacted()) {
        session.commit();
      }
      sent.incrementAndGet();
    };
  }

  @Override
  public long settle() throws InterruptedException {
    await("every message is consumed", () -> consumed.get() == sent.get());
    return consumed.get();
  }

  @Override
  public void stop() throws Exception {
    producing.close();
    consuming.close();
    factory.close();
    broker.stop();
  }
}
