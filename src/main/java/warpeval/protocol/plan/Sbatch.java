package warpeval.protocol.plan;

import java.util.regex.Pattern;

/** The user's options for sbatch, as a shell reads them. */
public record Sbatch(String options) {
  /** About what a cluster's node has for each of its GPUs. */
  public static final int USUAL_CORES = 8;

  private static final Pattern CORES =
      Pattern.compile("(^|\\s)['\"]?(-[cn]|--(cpus-per-|mincpus|ntasks|exclusive(?!=)))");

  public static Sbatch of(Plan plan) {
    return new Sbatch(plan.get(Plan.Part.SBATCH).orElse(""));
  }

  public boolean namesCores() {
    return CORES.matcher(options).find();
  }
}
