package bench;

import java.util.Collection;
import java.util.function.Function;

/** Prints one column for each setup, a row at a time as the figures arrive. */
final class Table {
  private final Collection<Setup> setups;

  Table(String title, Collection<Setup> setups) {
    this.setups = setups;
    System.out.printf(
        "%s (JDK %s, %d cores)%n",
        title, Runtime.version(), Runtime.getRuntime().availableProcessors());
    row("", Setup::toString);
  }

  void row(Object name, Function<Setup, String> cell) {
    StringBuilder line = new StringBuilder("%-22s".formatted(name));
    setups.forEach(setup -> line.append(" %22s".formatted(cell.apply(setup))));
    System.out.println(line);
  }
}
