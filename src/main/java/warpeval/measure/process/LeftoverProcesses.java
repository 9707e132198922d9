package warpeval.measure.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Processes that an evaluation started and that outlived their parent. They are known by a variable
 * that they inherited, which only Linux shows.
 */
public final class LeftoverProcesses {
  public static final String VARIABLE = "WARP_EVAL_OWNER";

  /** All are stopped before any is killed, so that none records another's death as a result. */
  private static final String GUARD =
      """
      read -r _
      for round in 1 2 3; do
        ids=$(grep -lsxzF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3)
        [ -n "$ids" ] || exit 0
        kill -STOP $ids
        kill -KILL $ids
      done
      """;

  private LeftoverProcesses() {}

  /** The variable's value for the jobs of this command. */
  public static String mark(String owner) {
    return owner + "-" + ProcessHandle.current().pid();
  }

  /** Takes a mark, or an owner for the processes of all its commands. */
  public static void end(String start) {
    String variable = VARIABLE + "=" + start;
    ProcessHandle.allProcesses()
        .filter(
            process ->
                !process.equals(ProcessHandle.current()) && variables(process).contains(variable))
        .forEach(ProcessHandle::destroyForcibly);
  }

  /** A command that ends them when its input closes, as it does if the tool is killed outright. */
  static List<String> guard(String mark) {
    return List.of(HostProbes.SHELL, "-c", GUARD, "warp-eval-guard", VARIABLE + "=" + mark);
  }

  private static String variables(ProcessHandle process) {
    try {
      return Files.readString(
          Path.of("/proc", String.valueOf(process.pid()), "environ"), ISO_8859_1);
    } catch (IOException endedOrNotOurs) {
      return "";
    }
  }
}
