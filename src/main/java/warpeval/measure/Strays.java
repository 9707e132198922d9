package warpeval.measure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Processes that an evaluation started and that outlived their parent. They are known by a variable
 * that they inherited, which only Linux shows.
 */
final class Strays {
  static final String VARIABLE = "WARP_EVAL_OWNER";

  private Strays() {}

  static void end(String owner) {
    String mark = VARIABLE + "=" + owner + "\0";
    ProcessHandle.allProcesses()
        .filter(
            process ->
                !process.equals(ProcessHandle.current()) && variables(process).contains(mark))
        .forEach(ProcessHandle::destroyForcibly);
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
