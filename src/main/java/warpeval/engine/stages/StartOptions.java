package warpeval.engine.stages;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.choices.ConfigFile;
import warpeval.engine.session.Host;
import warpeval.engine.session.Setups;
import warpeval.evidence.Evidence;
import warpeval.evidence.input.HeapBudget;
import warpeval.evidence.packet.Costs;
import warpeval.io.Disk;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.state.Event;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.report.directory.ReportDirectory;
import warpeval.screen.ScreenScope;
import warpeval.screen.policy.Document;

/** The options of {@code start}: each as typed, or else as the config file has it. */
public record StartOptions(Host host, Path repo, Choices typed, Choices file, boolean fileIsUsers) {
  public static StartOptions of(Host host, String location, Choices typed, @Nullable Path config) {
    Path repo = locate(host, location, typed);
    Choices file = ConfigFile.find(config, host.workingDirectory(), repo);
    // A config file that came with the repository speaks for the repository, not for the user.
    return new StartOptions(
        host, repo, typed, file, config != null || !file.base().startsWith(repo));
  }

  private static Path locate(Host host, String location, Choices typed) {
    Path state = host.state().path();
    if (Snapshots.isUrl(location)) {
      String name =
          location
              .replaceAll("(/\\.git)?/*$|[?#].*", "")
              .replaceFirst(".*[/:]", "")
              .replaceAll("[^\\w.-]|^\\.+", "_");
      return Snapshots.cloneInto(
          location, state.resolve("clones").resolve(UUID.randomUUID().toString()).resolve(name));
    }
    Path named = typed.resolve(location);
    Path repo = Disk.real(named);
    if (Files.isDirectory(repo) && (state.startsWith(repo) || state.startsWith(named))) {
      throw new UserError(
          "The state folder "
              + state
              + " is inside the target, where nothing may be written. Set WARP_EVAL_HOME to a"
              + " folder outside it.");
    }
    return repo;
  }

  Event.Configured settings() {
    return new Event.Configured(host.located(typed.settings()), host.located(file.settings()));
  }

  List<Path> packages() {
    return Setups.packages(host, repo, plan(), all(Choice.PACKAGE));
  }

  Plan plan() {
    return host.located(typed.settings().over(file.settings())).plan();
  }

  /** {@code --rev} and {@code --worktree} are one choice, so typing either overrides the file. */
  Snapshot openTarget() {
    Choices pin = typed.all(Choice.REV).isEmpty() ? from(Choice.WORKTREE) : typed;
    return Snapshots.open(
        repo, pin.one(Choice.REV).orElse(null), pin.all(Choice.WORKTREE).contains("true"));
  }

  ScreenScope scope() {
    return new ScreenScope(all(Choice.SEAM), all(Choice.INCLUDE), all(Choice.EXCLUDE));
  }

  Optional<Intent> intent() {
    return from(Choice.INTENT).intent();
  }

  Optional<Path> out() {
    return from(Choice.OUT).path(Choice.OUT).map(ReportDirectory::requireFree);
  }

  List<Fact> facts() {
    return Stream.concat(
            file.facts(fileIsUsers ? Fact.Rank.USER : Fact.Rank.REPOSITORY).stream(),
            typed.facts(Fact.Rank.USER).stream())
        .toList();
  }

  List<Document> context() {
    List<Document> documents = new ArrayList<>();
    Map<String, Integer> uses = new HashMap<>();
    for (Path path : paths(Choice.CONTEXT).distinct().toList()) {
      // Folders outside the target stay private, so a number tells two files of one name apart.
      int use = uses.merge(cited(path), 1, Integer::sum);
      String name = (use == 1 ? "" : "(" + use + ") ") + cited(path);
      documents.add(new Document(name, TextFiles.read(path, "--context")));
    }
    return documents;
  }

  Optional<Costs> profile() {
    return paths(Choice.PROFILE)
        .findFirst()
        .map(path -> new Evidence(HeapBudget.ofHeap()).read(path, cited(path)).costs());
  }

  private Stream<Path> paths(Choice choice) {
    return all(choice).stream().map(from(choice)::resolve);
  }

  private String cited(Path path) {
    return path.startsWith(repo) ? repo.relativize(path).toString() : Disk.name(path);
  }

  private List<String> all(Choice choice) {
    return from(choice).all(choice);
  }

  private Choices from(Choice choice) {
    return typed.all(choice).isEmpty() ? file : typed;
  }
}
