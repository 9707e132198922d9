package warpeval.terminal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.StatedFacts;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.shares.UserProfileShare;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.state.SeamState;
import warpeval.protocol.target.Coverage;
import warpeval.protocol.target.PatternMatch;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Source;
import warpeval.protocol.target.Target;
import warpeval.report.sections.Report;

/** The pause after stage 1: what was found, what would be run, and the two questions. */
record Checkpoint(Evaluation evaluation, NextCommands next, boolean showsNvidiaDriver) {
  private static final int MOST_SEAMS = 10;
  private static final int MOST_SHARES = 5;
  private static final int MOST_LISTED = 4;
  private static final List<FactKey> CONTRACT =
      List.of(
          FactKey.DATA,
          FactKey.DTYPE,
          FactKey.SIZE,
          FactKey.DEVICE,
          FactKey.GRADIENTS,
          FactKey.CALL_RATE,
          FactKey.PROCESS,
          FactKey.PACKAGING);

  List<String> lines() {
    List<String> lines = new ArrayList<>(List.of(Report.FRAMING));
    lines.addAll(reading(evaluation));
    lines.add("");
    lines.addAll(hypotheses());
    lines.add(contract());
    lines.addAll(gates());
    lines.add("");
    lines.addAll(new ScopeText(evaluation, showsNvidiaDriver).lines());
    lines.add("");
    lines.addAll(new PassageText(evaluation.facts().openPassages(), next).lines());
    lines.addAll(new Questions(evaluation, next).lines());
    return lines;
  }

  static List<String> reading(Evaluation evaluation) {
    Target target = evaluation.start().target();
    Coverage coverage = evaluation.screened().coverage();
    List<String> parts =
        new ArrayList<>(
            List.of(
                Figures.count(coverage.functions(), "function")
                    + " in "
                    + Figures.count(coverage.files(), "Python file")));
    if (coverage.leftOut() > 0) {
      parts.add(coverage.leftOut() + " left out as tests, examples or vendored");
    }
    if (!coverage.unparsed().isEmpty()) {
      parts.add(
          coverage.unparsed().size()
              + " not fully parsed ("
              + few(coverage.unparsed().stream().map(Source::cite).toList())
              + ")");
    }
    if (!coverage.unreadLanguages().isEmpty()) {
      parts.add(
          "not read: "
              + new TreeMap<>(coverage.unreadLanguages())
                  .entrySet().stream()
                      .map(each -> each.getValue() + " " + each.getKey())
                      .collect(joining(", ")));
    }
    String read =
        "Observed: "
            + target.name()
            + " at "
            + target.shortCommit()
            + ", "
            + String.join("; ", parts)
            + ".";
    return Stream.concat(
            Stream.of(read),
            evaluation.screened().notices().stream().map(notice -> "Note: " + notice))
        .toList();
  }

  private List<String> hypotheses() {
    List<Seam> seams = evaluation.candidates();
    List<String> lines = new ArrayList<>();
    lines.add(
        seams.size() == 1
            ? "Hypothesis:"
            : "Hypotheses%s, clearest evidence first. The order predicts no gain."
                .formatted(
                    seams.size() > MOST_SEAMS
                        ? " (" + MOST_SEAMS + " of " + seams.size() + "; --json has all)"
                        : ""));
    Map<String, String> disqualifiers = new TreeMap<>();
    for (Seam seam : seams.subList(0, Math.min(seams.size(), MOST_SEAMS))) {
      PatternMatch match = seam.match();
      String head = "  " + seam.location() + " " + seam.symbol();
      if (match == null) {
        lines.add(head + ": " + whyNamed(seam) + "; it matches no pattern");
      } else {
        lines.add(head + ", class " + match.pattern().code() + ": " + match.what());
        match.lines().stream()
            .limit(seams.size() > MOST_LISTED ? 1 : 2)
            .forEach(
                line ->
                    lines.add(
                        "      observed "
                            + line.place().replace(seam.path() + ":", "at line ")
                            + ": "
                            + line.quote()));
        disqualifiers.putIfAbsent(match.pattern().code(), match.disqualifier());
      }
    }
    disqualifiers.forEach(
        (code, why) -> lines.add("  Class " + code + " is usually ruled out by: " + why + "."));
    return lines;
  }

  private String whyNamed(Seam seam) {
    return UserProfileShare.of(evaluation, seam)
        .flatMap(
            brought ->
                brought
                    .share()
                    .filter(share -> share >= Census.MAJOR)
                    .map(
                        share ->
                            "takes " + Figures.percent(share) + " of " + brought.profile().file()))
        .orElse("named by you");
  }

  /** The first seam's contract, in one line. */
  private String contract() {
    Seam seam = evaluation.candidates().get(0);
    StatedFacts stated = evaluation.facts().stated(seam);
    List<String> known = new ArrayList<>();
    List<String> unknown = new ArrayList<>();
    for (FactKey key : CONTRACT) {
      stated
          .settled(key)
          .map(Fact::value)
          .or(
              () ->
                  evaluation.facts().about(seam).stream()
                      .filter(
                          fact -> fact.key() == key && fact.standing() == Fact.Standing.INFERRED)
                      .reduce((earlier, later) -> later)
                      .map(fact -> fact.value() + " (assumed)"))
          .ifPresentOrElse(
              value -> known.add(key.key() + "=" + value), () -> unknown.add(key.key()));
    }
    stated
        .settled(FactKey.THREADS)
        .ifPresent(fact -> known.add(FactKey.THREADS.key() + "=" + fact.value()));
    if (!unknown.isEmpty()) {
      known.add("unknown: " + String.join(", ", unknown));
    }
    return "Contract of "
        + seam.symbol()
        + " (correct it with --fact): "
        + String.join("; ", known)
        + ".";
  }

  private List<String> gates() {
    List<SeamState> removed =
        evaluation.seams().stream().filter(state -> state.screenedOut().isPresent()).toList();
    List<String> lines = new ArrayList<>();
    removed.stream()
        .limit(MOST_LISTED)
        .forEach(
            state ->
                lines.add(
                    "Screened out: "
                        + state.seam().symbol()
                        + ", "
                        + state.screenedOut().orElseThrow().title()
                        + ": "
                        + state.screenedOut().orElseThrow().fact()
                        + "."));
    if (removed.size() > MOST_LISTED) {
      lines.add("Screened out: " + (removed.size() - MOST_LISTED) + " more.");
    }
    String others =
        "Gates: none of A to E fires on "
            + (removed.isEmpty() ? "what is stated" : "the rest")
            + ". ";
    Profile profile = evaluation.screened().profile();
    if (profile == null) {
      lines.add(others + "F waits for a profile: each seam's share is unknown.");
    } else {
      lines.addAll(shares(others, profile));
    }
    return lines;
  }

  private List<String> shares(String others, Profile profile) {
    List<UserProfileShare> shares =
        evaluation.candidates().stream()
            .flatMap(seam -> UserProfileShare.of(evaluation, seam).stream())
            .sorted(Comparator.comparingDouble(share -> -share.share().orElse(0.0)))
            .toList();
    String why =
        shares.stream()
            .flatMap(share -> share.reservation().stream())
            .findFirst()
            .or(() -> Optional.ofNullable(profile.unfit()))
            .map(reason -> ": " + reason)
            .orElse("");
    List<String> lines =
        new ArrayList<>(List.of(others + "F does not fire on " + profile.file() + why + "."));
    shares.stream()
        .limit(MOST_SHARES)
        .forEach(
            share -> lines.add("  observed for " + share.seam().symbol() + ": " + share.text()));
    List<Seam> together =
        UserProfileShare.largeTogether(
            evaluation,
            shares.stream()
                .filter(share -> share.share().orElse(1.0) < Census.MAJOR)
                .map(UserProfileShare::seam)
                .toList());
    if (!together.isEmpty()) {
      lines.add(
          "  "
              + together.size()
              + " seams that are small alone take "
              + Figures.percent(profile.shareOfAll(together))
              + " together, and are judged together.");
    }
    int absent = evaluation.candidates().size() - shares.size();
    if (absent > 0) {
      lines.add(
          "  It has no entry for " + Figures.count(absent, "seam") + ", whose share is unknown.");
    }
    return lines;
  }

  static String few(List<String> items) {
    String shown = items.stream().limit(MOST_LISTED).collect(joining(", "));
    return items.size() > MOST_LISTED
        ? shown + " and " + (items.size() - MOST_LISTED) + " more"
        : shown;
  }
}
