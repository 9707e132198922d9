package warpeval.protocol.contract;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What today's whole runs pin down, and so what a patched run is compared in.
 *
 * @param numbers the printed ones that are the same from run to run, up to rounding
 * @param files the written ones that hold such values
 * @param varyingFiles the written ones that hold others too
 * @param tooLarge the files and streams that were not kept whole
 * @param drifts whether runs drift apart, as chaotic and unseeded ones do
 * @param alone whether the seam's calls show nothing, so that only the whole run judges it
 * @param problem why no run could be compared, if none could
 */
public record RunCoverage(
    long numbers,
    long varyingNumbers,
    int files,
    int varyingFiles,
    int tooLarge,
    boolean drifts,
    boolean alone,
    @Nullable String problem) {
  public static RunCoverage none(String problem) {
    return new RunCoverage(0, 0, 0, 0, 0, false, false, problem);
  }

  public RunCoverage judgingAlone(boolean judgesAlone) {
    return new RunCoverage(
        numbers, varyingNumbers, files, varyingFiles, tooLarge, drifts, judgesAlone, problem);
  }

  public boolean observesAnything() {
    return numbers + files > 0;
  }

  public List<String> compared() {
    List<String> parts = new ArrayList<>(List.of("the exit status"));
    addIf(numbers > 0, parts, "printed numbers");
    addIf(files > 0, parts, "written files");
    return parts;
  }

  public List<String> notCompared() {
    List<String> parts = new ArrayList<>();
    List<String> varying = new ArrayList<>();
    addIf(varyingNumbers > 0, varying, (numbers > 0 ? "other " : "") + "printed numbers");
    addIf(varyingFiles > 0, varying, "values in files");
    addIf(problem != null, parts, "what the run prints and writes, since " + problem);
    addIf(!varying.isEmpty(), parts, String.join(" and ", varying) + " that vary from run to run");
    addIf(tooLarge > 0, parts, "output beyond the size limits");
    return parts;
  }

  private static void addIf(boolean holds, List<String> parts, String part) {
    if (holds) {
      parts.add(part);
    }
  }
}
