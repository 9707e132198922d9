package warpeval.protocol;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stage costs that the user brought. */
public record Profile(String file, @Nullable Double totalSeconds, List<StageCost> stages) {
  /** One named stage. What the profile does not give is null, never zero. */
  public record StageCost(String name, @Nullable Double seconds, @Nullable Double peakBytes) {}

  /** Empty when no stage is named for the seam's function or, failing that, its module. */
  public Optional<Ceiling> ceiling(Seam seam) {
    List<StageCost> own = named(seam.symbol());
    if (own.isEmpty()) {
      own = named(seam.path().replaceFirst("(/__init__)?\\.\\w+$", "").replace('/', '.'));
    }
    return own.isEmpty()
        ? Optional.empty()
        : Optional.of(new Ceiling(file, time(own), memory(own)));
  }

  /** Stages whose dotted name is the given one, or ends the same way. */
  private List<StageCost> named(String dotted) {
    String ours = "." + dotted.toLowerCase(Locale.ROOT);
    return stages.stream()
        .filter(
            stage -> {
              String theirs =
                  "."
                      + stage
                          .name()
                          .toLowerCase(Locale.ROOT)
                          .replaceAll("\\.py\\b|\\(\\)", "")
                          .replaceAll("[:/]+", ".");
              return ours.endsWith(theirs) || theirs.endsWith(ours);
            })
        .toList();
  }

  private Ceiling.@Nullable Span time(List<StageCost> own) {
    if (totalSeconds == null || own.stream().anyMatch(stage -> stage.seconds() == null)) {
      return null;
    }
    double spent = own.stream().mapToDouble(stage -> requireNonNull(stage.seconds())).sum();
    return new Ceiling.Span(totalSeconds, Math.max(0, totalSeconds - spent));
  }

  private Ceiling.@Nullable Span memory(List<StageCost> own) {
    if (own.stream().anyMatch(stage -> stage.peakBytes() == null)) {
      return null;
    }
    return new Ceiling.Span(
        peak(stages.stream()), peak(stages.stream().filter(stage -> !own.contains(stage))));
  }

  private static double peak(Stream<StageCost> stages) {
    return stages.mapToDouble(stage -> requireNonNullElse(stage.peakBytes(), 0.0)).max().orElse(0);
  }
}
