package dev.holdup.cli.jvm;

import dev.holdup.lifecycle.control.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Finds JVMs, without attaching to or signalling any process. */
public final class Jvms {
  private Jvms() {}

  /** The JVMs that this user may look at, less this command and others run from the same jar. */
  public static List<Jvm> all() throws Failure {
    List<Jvm> all = new ArrayList<>();
    if (Address.hasProc()) {
      for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
        try {
          all.add(LinuxJvm.inspect(process.pid()));
        } catch (Failure | IOException | RuntimeException e) {
          // Not a JVM, not this user's, or gone since it was listed.
        }
      }
    } else {
      Attacher.checkModule();
      all.addAll(ListedJvm.all());
    }
    long self = ProcessHandle.current().pid();
    List<String> own = all.stream().filter(jvm -> jvm.pid() == self).map(Jvm::name).toList();
    all.removeIf(jvm -> own.contains(jvm.name()));
    all.sort(Comparator.comparingLong(Jvm::pid));
    return all;
  }

  public static boolean isPid(String target) {
    return target.matches("\\d{1,18}");
  }

  public static Jvm find(String target) throws Failure, IOException {
    if (!isPid(target)) {
      return named(target, all());
    }
    long pid = Long.parseLong(target);
    if (Address.hasProc()) {
      return LinuxJvm.inspect(pid);
    }
    return all().stream()
        .filter(jvm -> jvm.pid() == pid)
        .findFirst()
        .orElseThrow(() -> ProcessHandle.of(pid).isPresent() ? notAJvm(pid) : noProcess(pid));
  }

  /** A whole name wins over those that contain it. Case is ignored. */
  public static Jvm named(String part, List<Jvm> jvms) throws Failure {
    if (part.isBlank()) {
      throw new Failure(ExitCode.USAGE, "the target is empty; give a pid, or part of a JVM's name");
    }
    String wanted = part.toLowerCase(Locale.ROOT);
    List<Jvm> found =
        jvms.stream()
            .filter(jvm -> jvm.name().equalsIgnoreCase(part) || jvm.main().equals(part))
            .toList();
    if (found.isEmpty()) {
      found =
          jvms.stream()
              .filter(jvm -> jvm.name().toLowerCase(Locale.ROOT).contains(wanted))
              .toList();
    }
    if (found.isEmpty()) {
      throw new Failure(
          ExitCode.NO_TARGET,
          "no JVM has \"" + part + "\" in its main class or jar name; the list command shows them");
    }
    if (found.size() > 1) {
      String all = found.stream().map(Jvm::describe).collect(Collectors.joining(", "));
      throw new Failure(
          ExitCode.NO_TARGET,
          "\"" + part + "\" matches more than one JVM: " + all + "; give a pid");
    }
    return found.get(0);
  }

  static Failure noProcess(long pid) {
    return new Failure(
        ExitCode.NO_TARGET, "there is no process " + pid + "; the list command shows the JVMs");
  }

  static Failure notAJvm(long pid) {
    return new Failure(
        ExitCode.NO_TARGET,
        "process " + pid + " is not a JVM; the list command shows those that are");
  }
}
