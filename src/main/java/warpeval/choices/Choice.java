package warpeval.choices;

import java.util.Locale;

/** Every option that can stand on the command line or in {@code warp-eval.toml}. */
public enum Choice {
  SEAM(
      "PATH[::SYMBOL]",
      Use.START_REPEATED,
      "A file, folder or function to evaluate. Default: screen everything."),
  PACKAGE(
      "NAME",
      Use.START_REPEATED,
      "Read this installed package's source too (from your environment)."),
  INCLUDE("GLOB", Use.START_REPEATED, "Read only these paths, even if they are tests or examples."),
  EXCLUDE("GLOB", Use.START_REPEATED, "Leave these paths out."),
  CONTEXT("FILE", Use.START_REPEATED, "A document that you declare binding."),
  PROFILE("FILE", Use.START, "A profile or trace in any format that `evidence` reads."),
  REV("REV", Use.START, "The commit to read. Default: the files on disk."),
  WORKTREE("", Use.START, "Read the files on disk, not a commit."),
  INTENT("optional|any|no", Use.ANY_TIME, "Answer the intent question."),
  WORKLOAD(
      "CMD",
      Use.ANY_TIME,
      "The representative entry point. It runs in a scratch copy of the target."),
  CHECK("CMD", Use.ANY_TIME, "A command that judges the workload's outcome, by its exit status."),
  TESTS("CMD", Use.ANY_TIME, "The target's own tests. They run on today's code and on each patch."),
  BUILD("CMD", Use.ANY_TIME, "A build step, run in each route's copy before anything else."),
  ORACLE(
      "PATH::FUNCTION",
      Use.ANY_TIME,
      "A function of the target that takes the seam's arguments and gives the right result."
          + " `recipe` says that a built-in recipe is right where today's code differs."),
  AUTHOR(
      "CMD",
      Use.ANY_TIME,
      "A command that writes the patches which the tool cannot. It reads the brief on standard"
          + " input."),
  ATTEMPTS("N", Use.ANY_TIME, "How often an author may try each patch. Default: 3."),
  WINDOW("N", Use.ANY_TIME, "Stop each run of the workload after N calls of a seam."),
  BUDGET(
      "TIME",
      Use.ANY_TIME,
      "The time for measuring, such as 30m. What does not fit reads `not measured`."),
  TIMEOUT("TIME", Use.ANY_TIME, "When any one run counts as hung, and is ended. Default: 4h."),
  RUNNER("local|slurm", Use.ANY_TIME, "Where measured work runs. Default: local."),
  SBATCH(
      "OPTIONS",
      Use.ANY_TIME,
      "Your options for sbatch, such as \"--gres=gpu:1 --cpus-per-task=8 --mem=32G\". Baselines"
          + " are timed on those cores."),
  WAIT(
      "TIME",
      Use.ANY_TIME,
      "How long a command waits for queued sweeps, such as 0s. Default: until they end."),
  PYTHON(
      "EXE",
      Use.ANY_TIME,
      "An interpreter with the target's dependencies, which is never modified; or `private`,"
          + " `private:pip` or `private:latest` to have one built. Default: the active environment,"
          + " else the project's, else a private one."),
  WITH(
      "PACKAGE", Use.ANY_TIME_REPEATED, "Install this too, privately, such as scipy or 'numpy<2'."),
  OBJECTIVE(
      "NAME",
      Use.ANY_TIME_REPEATED,
      "What should improve. Default: latency, throughput and memory."),
  FACT(
      "KEY=VALUE",
      Use.ANY_TIME_REPEATED,
      "State or correct a fact. KEY@PATH[::SYMBOL] limits it to that code."),
  REQUIRE(
      "RULE",
      Use.ANY_TIME_REPEATED,
      "A threshold for Warp: time<=20ms, memory<=2GiB, device-memory<=2GiB or speedup>=3."),
  TOLERANCE(
      "rtol=R,atol=A", Use.ANY_TIME, "The tolerance for float results. Default: the recipe's."),
  DEVICE("cuda:N", Use.ANY_TIME, "The CUDA device. Default: cuda:0."),
  OUT("DIR", Use.ANY_TIME, "The report directory. Default: ./warp-evaluation-report.");

  private enum Use {
    START,
    START_REPEATED,
    ANY_TIME,
    ANY_TIME_REPEATED
  }

  private final String label;
  private final Use use;
  private final String help;

  Choice(String label, Use use, String help) {
    this.label = label;
    this.use = use;
    this.help = help;
  }

  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The name of its value, or "" for a switch. */
  public String label() {
    return label;
  }

  public String help() {
    return help;
  }

  public boolean repeatable() {
    return use == Use.START_REPEATED || use == Use.ANY_TIME_REPEATED;
  }

  boolean takesNumber() {
    return label.equals("N") || label.equals("TIME");
  }

  public boolean startOnly() {
    return use == Use.START || use == Use.START_REPEATED;
  }
}
