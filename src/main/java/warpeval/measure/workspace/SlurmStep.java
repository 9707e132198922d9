package warpeval.measure.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.io.Disk;
import warpeval.measure.process.Finished;
import warpeval.measure.process.LeftoverProcesses;
import warpeval.measure.process.Logs;

/**
 * A command under srun. Its status and time come back in its output, since a file that the node
 * writes may show here late. The time is taken there, so that srun's own start is no part of it.
 */
record SlurmStep(Path log) {
  private static final String MARK = "warp-eval-step-ended";
  private static final Pattern ENDING = Pattern.compile("\n" + MARK + " (\\d{1,3}) (\\d{1,18})\n");

  Path folder() {
    return log.resolveSibling("");
  }

  /** {@code preparation} is not timed. */
  Path script(String preparation, String command) {
    Path script = log.resolveSibling("step.sh");
    Disk.write(
        script,
        """
        exec 2>&1
        unset %s
        %sstart=$(date +%%s%%N)
        (%s)
        printf '\\n%s %%s %%s\\n' $? $(($(date +%%s%%N) - start))
        """
            .formatted(LeftoverProcesses.VARIABLE, preparation, command, MARK));
    return script;
  }

  /** Empty if the script was cut short. Otherwise the log is left with the command's own output. */
  Optional<Finished> ending() {
    String output = new String(Disk.bytes(log), ISO_8859_1);
    return ENDING
        .matcher(output)
        .results()
        .reduce((earlier, later) -> later)
        .map(
            line -> {
              String own = output.substring(0, line.start()).replaceFirst("\\A(srun: .*\n)++", "");
              Disk.write(log, own.getBytes(ISO_8859_1));
              return new Finished(
                  Integer.parseInt(line.group(1)),
                  Long.parseLong(line.group(2)) / 1e9,
                  log,
                  Logs.tail(log));
            });
  }
}
