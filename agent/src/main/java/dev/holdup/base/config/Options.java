package dev.holdup.base.config;

import dev.holdup.base.model.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options in force.
 *
 * <p>They are read on the main thread before the application starts, so the usual path links no
 * lambda and compiles no pattern. Defaults go through the same code as the user's values, which is
 * what keeps {@link Option} the only place that states them. This is no record, because a record
 * would print the token.
 */
public final class Options {
  private final Tuning tuning;
  private boolean enabled;
  private OptionalInt port = OptionalInt.empty();
  private String host = "";
  private boolean tokenWanted;
  private @Nullable String token;
  private @Nullable String otlp;
  private @Nullable Path report;
  private LogFormat log = LogFormat.OFF;
  private Set<Kind> kinds = Set.of();
  private Duration slow = Duration.ZERO;
  private Duration leak = Duration.ZERO;
  private Duration stall = Duration.ZERO;
  private List<String> app = List.of();
  private List<String> include = List.of();
  private List<String> exclude = List.of();
  private boolean fullDetail;
  private boolean exportAll;
  private int maxLocks;

  /** Never fails: each problem is told in one line, and the option's default is used. */
  public static Options read(
      @Nullable String agentArguments,
      Properties system,
      Map<String, String> env,
      Consumer<String> problems) {
    String arguments = agentArguments == null ? "" : agentArguments;
    return new Options(SettingSources.read(arguments, system, env, problems), problems);
  }

  private Options(List<Setting> weakestFirst, Consumer<String> problems) {
    Map<Option, Setting> winners = new EnumMap<>(Option.class);
    LockSettings locks = new LockSettings(problems);
    PoolSettings pools = new PoolSettings(problems);
    for (Setting setting : weakestFirst) {
      Option option = Option.named(setting.key());
      if (option != null) {
        winners.put(option, setting);
      } else if (setting.isPerLock()) {
        locks.add(setting);
      } else if (setting.isPerPool()) {
        pools.add(setting);
      } else {
        problems.accept(setting.unknown(OptionKey.nearest(Option.values(), setting.key()).key()));
      }
    }
    for (Option option : Option.values()) {
      if (!option.fallback().isEmpty()) {
        set(
            option,
            new Setting(option.key(), option.fallback(), "the defaults", Path.of("")),
            problems);
      }
      Setting winner = winners.get(option);
      if (winner != null) {
        set(option, winner, problems);
      }
    }
    tuning =
        new Tuning(
            kinds,
            slow,
            leak,
            stall,
            new Scope(include, exclude),
            fullDetail || (exportAll && !winners.containsKey(Option.DETAIL)),
            exportAll,
            maxLocks,
            locks.build(),
            pools.build());
  }

  private void set(Option option, Setting setting, Consumer<String> problems) {
    tokenWanted |= option == Option.TOKEN_FILE;
    try {
      String value = setting.checkedValue();
      boolean off = value.equalsIgnoreCase("off");
      switch (option) {
        case PORT ->
            port = off ? OptionalInt.empty() : OptionalInt.of((int) Values.number(value, 0, 65535));
        case HOST -> host = Values.host(value);
        case TOKEN_FILE -> token = tokenIn(Values.path(setting));
        case LEAK -> leak = Values.duration(value);
        case STALL -> stall = Values.duration(value);
        case SLOW -> slow = Values.duration(value);
        case OTLP -> otlp = off ? null : value.equalsIgnoreCase("env") ? "env" : Values.url(value);
        case REPORT -> report = Values.pathWithPid(setting).toAbsolutePath();
        case LOG -> log = Values.choice(value, LogFormat.values());
        case CONFIG -> {} // SettingSources has read it.
        case KINDS -> kinds = Values.kinds(value);
        case APP -> app = Values.prefixes(value);
        case INCLUDE -> include = Values.prefixes(value);
        case EXCLUDE -> exclude = Values.prefixes(value);
        case DETAIL -> fullDetail = Values.either(value, "full", "auto");
        case EXPORT -> exportAll = Values.either(value, "all", "active");
        case MAX_LOCKS -> maxLocks = (int) Values.number(value, 0, 10_000);
        case ENABLED -> enabled = Values.either(value, "true", "false");
      }
    } catch (IllegalArgumentException e) {
      problems.accept(setting.refusal(option, consequence(option)));
    } catch (IOException e) {
      problems.accept(setting.problem(e.getMessage() + "; " + consequence(option)));
    }
  }

  private static String consequence(Option option) {
    if (option == Option.TOKEN_FILE) {
      return "the page and the report stay closed";
    }
    return option.fallback().isEmpty() ? "it is ignored" : "the default is " + option.fallback();
  }

  private static String tokenIn(Path file) throws IOException {
    String token = TextFile.read(file).strip();
    if (!token.matches("[ -~]{1,1024}")) {
      throw new IOException("the file must hold one line of 1 to 1024 ASCII characters");
    }
    return token;
  }

  public boolean enabled() {
    return enabled;
  }

  public Tuning tuning() {
    return tuning;
  }

  /** The prefixes of the application's own code, if the user has stated them. */
  public List<String> app() {
    return app;
  }

  /** Empty when nothing is to be served. */
  public OptionalInt port() {
    return port;
  }

  public String host() {
    return host;
  }

  /**
   * Whether a token file was named. If it gave no {@link #token}, the page and the report stay
   * closed.
   */
  public boolean tokenWanted() {
    return tokenWanted;
  }

  public Optional<String> token() {
    return Optional.ofNullable(token);
  }

  /** A base URL, or {@code env}. */
  public Optional<String> otlp() {
    return Optional.ofNullable(otlp);
  }

  public Optional<Path> report() {
    return Optional.ofNullable(report);
  }

  public LogFormat log() {
    return log;
  }
}
