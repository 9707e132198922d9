package warpeval.protocol.state;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.contract.Capture;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.contract.Lowering;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.CudaDevice;
import warpeval.protocol.measured.Floor;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.measured.Sweep;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.Tolerance;
import warpeval.protocol.routes.OutsideRoute;
import warpeval.protocol.routes.Route;
import warpeval.protocol.target.Claim;
import warpeval.protocol.target.Coverage;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Target;

/** Something that happened. The journal stores these under their names, so none may be renamed. */
public sealed interface Event {
  /** An event that concerns one seam. */
  sealed interface AboutSeam extends Event {
    String seam();
  }

  /** Always the first event. */
  record Started(String id, Target target, String date) implements Event {}

  /** The settings from the command line and from the config file, as they now stand. */
  record Configured(Settings typed, Settings file) implements Event {}

  /** What reading the target found. */
  record Screened(
      List<Seam> seams,
      Coverage coverage,
      List<Dependency> dependencies,
      List<String> importedPackages,
      List<String> notices,
      @Nullable Profile profile)
      implements Event {}

  /** No seam was named, so the profile may choose any function in the files that these admit. */
  record Unnarrowed(List<String> include, List<String> exclude) implements Event {}

  /** The environments that this host has or could build for the target, best first. */
  record SetupsFound(List<Setup> setups) implements Event {}

  record FactsLearned(List<Fact> facts) implements Event {}

  record IntentAnswered(Intent intent) implements Event {}

  /** Stage 1's verdicts by seam id, replacing earlier ones. */
  record GatesChecked(Map<String, Removal> removals) implements Event {}

  record Previewed(Scope scope) implements Event {}

  record Approved(Scope scope, String words) implements Event {}

  record Declined(String words) implements Event {}

  record Waived(String route, String words) implements Event {}

  record StageBegan(int stage) implements Event {}

  /**
   * The interpreter that runs the target, as the harness describes it.
   *
   * @param own the names of the target's own distributions
   */
  record EnvironmentReady(
      Map<String, Object> env, Map<String, String> packages, @Nullable List<String> own)
      implements Event {}

  /**
   * The few seams that the later runs wrap.
   *
   * @param found functions among them that stage 1 had not listed
   */
  record Watched(List<String> seams, List<Seam> found) implements Event {}

  record Profiled(Census census) implements Event {}

  /** Either a capture that replays, or the reason why there is none. */
  record Replayed(String seam, @Nullable Capture capture, String problem) implements AboutSeam {}

  /** The closest fit of any recipe under a stated tolerance and oracle, if there was one. */
  record Fitted(
      String seam, @Nullable Binding binding, @Nullable Tolerance stated, @Nullable String oracle)
      implements AboutSeam {}

  /** The compiler's result, or its refusal. */
  record Lowered(String seam, Lowering lowering) implements AboutSeam {}

  /** Either the workload as it is and with the seam stubbed, or why that is not available. */
  record FloorSettled(String seam, @Nullable Floor floor, String problem) implements AboutSeam {}

  /** The seam gets a number, B1 onwards. */
  record Selected(String seam, int number) implements AboutSeam {}

  /** {@code source} is the seam's own lines; null in older journals. */
  record Hypothesized(String seam, List<Claim> claims, @Nullable List<String> source)
      implements AboutSeam {}

  record ContractFrozen(String seam, Contract contract, String file) implements AboutSeam {}

  record SolutionSettled(String seam, Route solution) implements AboutSeam {}

  /** Either the CUDA device that Warp resolved, or what it said instead. */
  record DeviceProbed(String warpVersion, @Nullable CudaDevice device, String problem)
      implements Event {}

  /**
   * A Warp patch became PTX and a cubin, which needs no device. Older journals made only PTX.
   *
   * @param patch its file; null in older journals, where it is that of the row {@code warp}
   */
  record Compiled(String seam, int architecture, int kernels, String file, @Nullable String patch)
      implements AboutSeam {}

  record Measured(String seam, Sweep sweep) implements AboutSeam {}

  record Removed(String seam, Removal removal) implements AboutSeam {}

  /** Hot functions that the census found outside the approved scope. They need approval too. */
  record SeamsFound(List<Seam> seams) implements Event {}

  /** Files of the target itself that changed while a command of the user's ran. */
  record TargetChanged(List<String> paths) implements Event {}

  /**
   * How runs are kept from the user's files.
   *
   * @param shielded whether the host keeps their writes from the target's own path and from {@code
   *     shared}
   * @param standIns links that leave the project, and lead to a copy of what they name
   * @param shared paths of a copy that lead to the user's own files
   */
  record Isolated(boolean shielded, List<String> standIns, List<String> shared) implements Event {}

  record Submitted(String seam, OutsideRoute submission) implements AboutSeam {}

  /** The census again, with each seam's strongest route applied. */
  record Retaken(Census census) implements Event {}

  /** Gate F no longer holds for the seam, now that its neighbours are faster. */
  record Reopened(String seam, String fact) implements AboutSeam {}

  /**
   * The whole workload with several seams' patches at once, as the routes {@code baseline}, {@code
   * strongest} and {@code warp}.
   */
  record Combined(List<String> seams, Sweep sweep) implements Event {}

  /** The work goes on on another host. Nothing that was measured before this counts any more. */
  record Moved(String date) implements Event {}

  /** The work has gone as far as it can. */
  record Concluded(List<Gap> gaps) implements Event {}

  /** The report of that conclusion passed validation. */
  record Delivered() implements Event {}
}
