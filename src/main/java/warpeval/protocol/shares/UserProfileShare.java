package warpeval.protocol.shares;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Facts;
import warpeval.protocol.measured.Ceiling;
import warpeval.protocol.measured.Census;
import warpeval.protocol.measured.Figures;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.state.Evaluation;
import warpeval.protocol.target.Metric;
import warpeval.protocol.target.Seam;

/** What the user's profile says of one seam, and whether Gate F may rest on that. */
public record UserProfileShare(Profile profile, Seam seam, Facts facts) {
  /** Standard deviations of sampling error that a share must be clear of the gate's bar by. */
  private static final double MARGIN = 2;

  /** A seam with less than this part of the mean share adds nothing to a group. */
  private static final double NEGLIGIBLE = 0.1;

  public static Optional<UserProfileShare> of(Evaluation evaluation, Seam seam) {
    return Optional.ofNullable(evaluation.screened().profile())
        .filter(profile -> !profile.stagesOf(seam).isEmpty())
        .map(profile -> new UserProfileShare(profile, seam, evaluation.facts()));
  }

  /** Of seams that are small alone, those that stand because together they are not. */
  public static List<Seam> largeTogether(Evaluation evaluation, List<Seam> small) {
    Profile profile = evaluation.screened().profile();
    boolean wantsTime =
        evaluation.settings().objectives().stream()
            .anyMatch(objective -> objective.metric().equals(Optional.of(Metric.TIME)));
    double together = profile == null || !wantsTime ? 0 : profile.shareOfAll(small);
    return together < Census.MAJOR
        ? List.of()
        : small.stream()
            .filter(
                seam ->
                    of(evaluation, seam).flatMap(UserProfileShare::share).orElse(0.0)
                        >= NEGLIGIBLE * together / small.size())
            .toList();
  }

  /** Only from trusted, representative and complete evidence. */
  public Optional<Ceiling> forGate() {
    return reservation().isPresent() ? Optional.empty() : profile.ceiling(seam);
  }

  /** Why the gate may not rest on the profile. */
  public Optional<String> reservation() {
    return Optional.ofNullable(profile.unfit())
        .or(
            () ->
                facts
                    .doubtOnProfile(seam)
                    .map(fact -> "it may not stand for production (" + fact.source().cite() + ")"))
        .or(
            () ->
                when(
                    profile.mayMistake(seam),
                    "its line for "
                        + seam.symbol()
                        + " differs, so it may mean another class or commit"))
        .or(
            () ->
                when(
                    profile.inSamples() && facts.stated(seam).number(FactKey.TARGET_MS).isPresent(),
                    "it has no clock, so it cannot be held against the time target"))
        .or(
            () ->
                when(
                    timesOnlyLaunches(),
                    seam.symbol()
                        + " may work on a GPU, where host time is only the time of launches"))
        .or(
            () ->
                when(
                    hasTooFewSamples(),
                    "its " + profile.samples() + " samples are too few to be sure"));
  }

  /** The observed share, with the gate's arithmetic. */
  public String text() {
    Ceiling ceiling = profile.ceiling(seam).orElseThrow();
    List<String> parts = new ArrayList<>();
    share().ifPresent(share -> parts.add(Figures.percent(share) + " of the time"));
    List<Double> times =
        profile.stagesOf(seam).stream()
            .map(Profile.StageCost::time)
            .filter(Objects::nonNull)
            .toList();
    if (share().isEmpty() && !times.isEmpty() && !profile.inSamples()) {
      parts.add(
          Figures.time(times.stream().mapToDouble(time -> time).sum()) + " of an unknown whole");
    }
    String arithmetic =
        Stream.of(Metric.values())
            .filter(metric -> ceiling.of(metric).isPresent())
            .map(ceiling::arithmetic)
            .collect(joining(", "));
    if (!arithmetic.isEmpty()) {
      parts.add("if it were free, " + arithmetic);
    }
    if (ceiling.bytes() == null) {
      parts.add("memory unknown");
    }
    return String.join("; ", parts);
  }

  public Optional<Double> share() {
    return profile
        .ceiling(seam)
        .flatMap(ceiling -> ceiling.of(Metric.TIME))
        .map(span -> 1 - span.floor() / span.whole());
  }

  private boolean timesOnlyLaunches() {
    return profile.stagesOf(seam).stream().anyMatch(stage -> stage.path() != null)
        && facts.about(seam).stream()
            .filter(fact -> fact.key() == FactKey.DEVICE)
            .reduce((earlier, later) -> earlier.outranks(later) ? earlier : later)
            .filter(fact -> fact.value().matches("(?is).*(cuda|gpu).*"))
            .isPresent();
  }

  /** A share below the bar whose sampling error reaches the bar. */
  private boolean hasTooFewSamples() {
    double bar = Census.MAJOR;
    return profile.samples() > 0
        && share()
            .filter(
                share ->
                    share < bar
                        && bar - share < MARGIN * Math.sqrt(bar * (1 - bar) / profile.samples()))
            .isPresent();
  }

  private static Optional<String> when(boolean condition, String reason) {
    return condition ? Optional.of(reason) : Optional.empty();
  }
}
