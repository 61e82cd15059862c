package dev.holdup.cli.jvm;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.holdup.lifecycle.control.Address;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * A JVM known from {@code /proc}, which also shows those in containers.
 *
 * <p>An attach begins with SIGQUIT. That kills a process that does not catch it, and makes a JVM
 * that will not attach print a thread dump, so every reason to refuse is looked for here first.
 */
record LinuxJvm(long pid, Proc proc, JavaCommand command, JavaRelease java, Address address)
    implements Jvm {
  private static final long SIGQUIT_BIT = 1 << 2;
  private static final int READ = 4;
  private static final int SEARCH = 1;
  private static final int FIRST_TO_WARN_OF_AGENTS = 21;
  private static final Path TEMPORARY = Path.of("/tmp");

  static LinuxJvm inspect(long pid) throws Failure, IOException {
    Proc proc = Proc.of(pid);
    if (!Files.exists(proc.entry())) {
      throw Jvms.noProcess(pid);
    }
    String process = proc.status("Tgid").get(0);
    if (!process.equals(Long.toString(pid))) {
      throw new Failure(
          ExitCode.NO_TARGET, pid + " is a thread of process " + process + "; give that");
    }
    Path library;
    try {
      library = proc.library("libjvm.so").orElseThrow(() -> Jvms.notAJvm(pid));
    } catch (AccessDeniedException e) {
      throw inaccessible(pid, proc);
    }

    Address address = Address.of(proc.entry(), proc.view(Path.of("/")));
    return new LinuxJvm(pid, proc, command(proc), new JavaRelease(proc.view(library)), address);
  }

  @Override
  public OptionalInt release() throws IOException {
    return java.get();
  }

  private static Failure inaccessible(long pid, Proc proc) throws IOException {
    if (proc.user().equals(Proc.SELF.user())) {
      return new Failure(
          "process " + pid + " has privileges that this command lacks; run the command as root");
    }
    String owner = Files.getOwner(proc.entry()).getName();
    return new Failure(
        "process %d belongs to another user, %s; run the command as that user: sudo -u %s java ..."
            .formatted(pid, owner, owner.equals(proc.user()) ? "'#" + owner + "'" : owner));
  }

  private static JavaCommand command(Proc proc) throws IOException {
    List<String> given = proc.items("cmdline");
    List<String> words = new ArrayList<>();
    for (String word : given.stream().skip(1).toList()) {
      Path file = word.startsWith("@") ? proc.view(Path.of(word.substring(1))) : null;
      if (file != null && Files.isRegularFile(file) && Files.isReadable(file)) {
        words.addAll(JavaCommand.split(Proc.text(file)));
      } else {
        words.add(word);
      }
    }
    return JavaCommand.parse(given.isEmpty() ? "" : given.get(0), words);
  }

  @Override
  public String main() {
    return command.main();
  }

  @Override
  public void checkAddress() throws Failure, IOException {
    if (proc.status("State").get(0).equalsIgnoreCase("T")) {
      throw new Failure("JVM " + pid + " is stopped; resume it with: kill -CONT " + pid);
    }
    if (!Files.isWritable(address.temporary())) {
      throw new Failure(
          "JVM %d has no writable /tmp, which these commands need; mount one, or run it with -javaagent and read /api/report on the agent's port"
              .formatted(pid));
    }
    Path folder = address.folder();
    if (Files.exists(folder, NOFOLLOW_LINKS)
        && !Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS).toString().equals(proc.user())) {
      throw new Failure(folder + " does not belong to the user of JVM " + pid + "; remove it");
    }
  }

  @Override
  public void checkAttachable(Path jar) throws Failure, IOException {
    if (release().isPresent()) {
      Attacher.checkRelease(this, release().getAsInt());
    }
    if (proc.library("libj9vm").isPresent()) {
      throw new Failure(
          "JVM "
              + pid
              + " is OpenJ9, and Holdup needs a HotSpot JVM, such as Temurin; jstack shows who waits there");
    }
    List<String> flags = flags();
    if (isSet(flags, "-XX:+DisableAttachMechanism", "-XX:-DisableAttachMechanism")) {
      throw Attacher.attachDisabled(this, jar);
    }
    if (isSet(flags, "-XX:-EnableDynamicAgentLoading", "-XX:+EnableDynamicAgentLoading")) {
      throw Attacher.dynamicAgentsDisabled(this, jar);
    }
    if (!Files.exists(address.temporary().resolve(".java_pid" + address.pid())) && !catchesQuit()) {
      throw new Failure(
          "JVM %d does not handle SIGQUIT, so an attach would kill it; if it is still starting, try again, or else %s"
              .formatted(pid, Attacher.restartWith(jar)));
    }
    if (!Files.exists(proc.view(jar))) {
      throw absent(jar);
    }
    if (!canRead(jar)) {
      throw Attacher.unreadable(this, jar);
    }
    if (release().orElse(0) >= FIRST_TO_WARN_OF_AGENTS
        && !flags.contains("-XX:+EnableDynamicAgentLoading")
        && proc.isStderrFull()) {
      throw new Failure(
          "JVM %d has a full pipe for stderr, and would hang on the warning that Java prints there for any attach; get the pipe's reader going, or %s"
              .formatted(pid, Attacher.restartWith(jar)));
    }
  }

  private Failure absent(Path jar) {
    Path shared = TEMPORARY.resolve(jar.getFileName());
    return new Failure(
        "JVM %d cannot read %s, because it sees other files than this command; run a copy that has the same path for both: %scp '%s' %s/ && java -jar '%s' attach %d"
            .formatted(
                pid,
                jar,
                jar.equals(shared) ? "" : "cp '" + jar + "' /tmp/ && ",
                jar,
                address.temporary(),
                shared,
                pid));
  }

  @Override
  public void prepareAttach() throws Failure, IOException {
    if (pid == address.pid() && Runtime.version().feature() < AttachDetour.NEEDLESS_FROM) {
      // Removed only at exit, since a second command may be attaching through the same files.
      AttachDetour.lay(proc, pid, TEMPORARY).forEach(file -> file.toFile().deleteOnExit());
    }
  }

  private boolean catchesQuit() throws IOException {
    List<String> caught = proc.status("SigCgt");
    return caught.isEmpty() || (Long.parseUnsignedLong(caught.get(0), 16) & SIGQUIT_BIT) != 0;
  }

  /** In the order in which the JVM applies them. */
  private List<String> flags() throws IOException {
    List<String> flags = new ArrayList<>(variable("JAVA_TOOL_OPTIONS"));
    flags.addAll(variable("JDK_JAVA_OPTIONS"));
    flags.addAll(command.flags());
    flags.addAll(variable("_JAVA_OPTIONS"));
    return flags;
  }

  private List<String> variable(String name) throws IOException {
    return proc.items("environ").stream()
        .filter(item -> item.startsWith(name + "="))
        .flatMap(item -> JavaCommand.split(item.substring(name.length() + 1)).stream())
        .toList();
  }

  private static boolean isSet(List<String> flags, String flag, String opposite) {
    return flags.lastIndexOf(flag) > flags.lastIndexOf(opposite);
  }

  /** Whether the jar is there for this JVM and, if that is another user's, open to that user. */
  private boolean canRead(Path jar) throws IOException {
    if (!Files.isReadable(proc.view(jar))) {
      return false;
    }
    if (proc.user().equals(Proc.SELF.user())) {
      return true;
    }
    boolean open = permits(jar, READ);
    for (Path folder = jar.getParent(); folder != null; folder = folder.getParent()) {
      open &= permits(folder, SEARCH);
    }
    return open;
  }

  private boolean permits(Path path, int bit) throws IOException {
    Map<String, Object> file = Files.readAttributes(proc.view(path), "unix:mode,uid,gid");
    String group = String.valueOf(file.get("gid"));
    boolean member = proc.status("Gid").contains(group) || proc.status("Groups").contains(group);
    int shift = proc.user().equals(String.valueOf(file.get("uid"))) ? 6 : member ? 3 : 0;
    return (((Integer) file.getOrDefault("mode", 0) >> shift) & bit) != 0;
  }
}
