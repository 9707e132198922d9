package warpeval.mcp;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import warpeval.choices.Choice;
import warpeval.choices.Choices;
import warpeval.engine.commands.ModelCommands;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.io.TextFiles;
import warpeval.io.UserError;
import warpeval.journal.Journal;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.Event;

/** Shows the person what the engine is about to take as their word. */
final class Statements {
  private static final int MOST_BYTES_SHOWN = 4000;

  /** Where to read and write. With the plan, which the approval shows, these state nothing. */
  private static final Set<Choice> PLACES =
      EnumSet.of(
          Choice.SEAM,
          Choice.PACKAGE,
          Choice.INCLUDE,
          Choice.EXCLUDE,
          Choice.REV,
          Choice.WORKTREE,
          Choice.OUT);

  private static final Set<Choice> DOCUMENTS = EnumSet.of(Choice.CONTEXT, Choice.PROFILE);

  private Statements() {}

  /** True of any option that is not known to be harmless. */
  static boolean speaksForPerson(Choice choice) {
    return !PLACES.contains(choice)
        && Stream.of(Plan.Part.values()).noneMatch(part -> part.name().equals(choice.name()));
  }

  /** The chosen options, each document with its first lines. */
  static List<String> in(Choices choices, Predicate<Choice> wanted) {
    List<String> lines = new ArrayList<>();
    for (Choice choice : Stream.of(Choice.values()).filter(wanted).toList()) {
      for (String value : choices.all(choice)) {
        lines.add("  " + choice.key() + " = " + value);
        if (DOCUMENTS.contains(choice)) {
          lines.addAll(excerpt(choices.resolve(value)));
        }
      }
    }
    if (!lines.isEmpty()) {
      lines.add(
          0,
          choices.file() == null
              ? "From the agent:"
              : "From " + choices.file() + ", which the agent may have written:");
    }
    return lines;
  }

  /** What the engine would newly take from the config file at the next change of the evaluation. */
  static List<String> inChangedConfig(ModelCommands evaluation) {
    return evaluation
        .changedConfig()
        .map(file -> in(file, Statements::speaksForPerson))
        .map(
            lines ->
                lines.isEmpty()
                    ? List.of(
                        "The config file no longer sets the objectives, thresholds or tolerance"
                            + " that it did.")
                    : lines)
        .orElse(List.of());
  }

  /** What a journal from elsewhere says that the person said. */
  static List<String> inReport(Path directory) {
    Path journal = directory.resolve("results/journal.jsonl");
    if (!Files.isRegularFile(journal)) {
      throw new UserError(
          directory + " has no results/journal.jsonl. Name a whole report directory.");
    }
    Evaluation evaluation = Journal.read(journal);
    Settings settings = evaluation.settings();
    return Stream.of(
            Stream.of("journal = SHA-256 " + Hashes.of(Disk.bytes(journal))),
            evaluation.intent().stream().map(intent -> "intent = " + intent.word()),
            settings.objectives().stream().map(objective -> "objective = " + objective.word()),
            settings.requirements().stream().map(rule -> "require = " + rule.text()),
            Stream.ofNullable(settings.tolerance())
                .map(bounds -> "tolerance = rtol=" + bounds.rtol() + ",atol=" + bounds.atol()),
            evaluation.all(Event.FactsLearned.class).stream()
                .flatMap(learned -> learned.facts().stream())
                .filter(fact -> fact.rank() == Fact.Rank.USER)
                .map(
                    fact ->
                        "fact = "
                            + fact.key().key()
                            + "="
                            + fact.value()
                            + ", by "
                            + fact.source().cite()),
            evaluation.all(Event.Waived.class).stream()
                .map(waiver -> "waived = " + waiver.route() + ": " + waiver.words()),
            Disk.list(directory.resolve("solutions")).stream().map(patch -> "patch = " + patch))
        .flatMap(lines -> lines.map(line -> "  " + line))
        .toList();
  }

  /** The size and time are there so that a later edit of any part changes the question. */
  private static List<String> excerpt(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new UserError(file + " is not a file. Name a document or a profile that exists.");
    }
    try (InputStream in = Files.newInputStream(file)) {
      long size = Files.size(file);
      String head = TextFiles.decode(in.readNBytes(MOST_BYTES_SHOWN));
      List<String> lines = new ArrayList<>();
      lines.add("    " + file + ", " + size + " bytes, written " + Files.getLastModifiedTime(file));
      boolean text = head.indexOf(0) < 0;
      if (text) {
        head.lines().forEach(line -> lines.add("    | " + line));
      }
      if (!text || size > MOST_BYTES_SHOWN) {
        lines.add("    Not all of it is shown: look at the file before you confirm.");
      }
      return lines;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @SafeVarargs
  static List<String> under(String heading, List<String>... parts) {
    List<String> lines = new ArrayList<>(List.of(heading));
    for (List<String> part : parts) {
      lines.addAll(part);
    }
    return lines;
  }
}
