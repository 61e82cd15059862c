package dev.holdup.adapters;

import static dev.holdup.adapters.Probe.Role.OWN;

import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What has the user's name for a pool, where the pool itself knows nothing of it. */
public final class Owner extends Adapter {
  private static final String PROVIDER = "reactor.netty.resources.PooledConnectionProvider";
  private static final String ENDPOINT = "org.apache.tomcat.util.net.AbstractEndpoint";

  private static final String CONTAINER =
      "org.springframework.beans.factory.support.DefaultSingletonBeanRegistry";

  /** An endpoint's name until its connector is started, which may be after its limit is set. */
  private static final String UNNAMED_ENDPOINT = "TP";

  /** A bean's factory method. Its owner is the bean's name, which only serves as a last resort. */
  private static final Probe BEAN =
      OWN.in(
              "org.springframework.beans.factory.support.ConstructorResolver",
              "instantiateUsingFactoryMethod")
          .given(0);

  private final String prefix;
  private final String type;
  private final Member name = new Member("name");
  private final Member parts;

  private Owner(String title, String prefix, String type, String parts, Probe making) {
    super(title, List.of(), making.optional());
    this.prefix = prefix;
    this.type = type;
    this.parts = new Member(parts);
  }

  static List<Owner> all() {
    return List.of(
        new Owner(
            "The name of Reactor Netty's pools",
            "reactor-netty:",
            PROVIDER,
            "channelPools",
            OWN.in("reactor.netty.resources.DefaultPooledConnectionProvider", "createPool")),
        new Owner(
            "The name of R2DBC's pools",
            "r2dbc:",
            "",
            "",
            OWN.in("io.r2dbc.pool.ConnectionPool", "createConnectionPool").given(0)),
        new Owner(
            "The name of Tomcat's connection limit",
            "tomcat-connections:",
            ENDPOINT,
            "connectionLimitLatch",
            OWN.in(ENDPOINT, "initializeConnectionLatch")),
        new Owner("The name of a bean", "", CONTAINER, "singletonObjects", BEAN));
  }

  public boolean isBean() {
    return prefix.isEmpty();
  }

  /** Whether the name that it lacks now is still to come. */
  public boolean namesLate() {
    return type.equals(ENDPOINT);
  }

  @Override
  public @Nullable String name(Object owner) {
    return name.orNothing(owner) instanceof String given
            && !(namesLate() && given.equals(UNNAMED_ENDPOINT))
        ? prefix + given
        : null;
  }

  /** Only owners that keep their pools can be found after an attach. */
  @Override
  public boolean describes(Class<?> candidate) {
    return isA(candidate, type);
  }

  /** Gives each pool that it has now with its name; or, if it is Spring's container, each bean. */
  public void forEachPart(Object owner, BiConsumer<String, Object> action) {
    Object found = parts.orNothing(owner);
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
