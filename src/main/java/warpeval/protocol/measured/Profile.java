package warpeval.protocol.measured;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Seam;

/**
 * Stage costs that the user brought, in whatever format.
 *
 * @param totalTime of the whole run, in seconds unless {@code inSamples}
 * @param inSamples whether times are counts of samples, whose rate is not known
 * @param samples how many samples the times are estimated from, or 0 if they were timed
 * @param unfit why no gate may rest on it, if so
 * @param callees for the id of a seam, the ids of the other seams that it calls, at any depth
 */
public record Profile(
    String file,
    @Nullable Double totalTime,
    List<StageCost> stages,
    boolean inSamples,
    long samples,
    @Nullable String unfit,
    @Nullable Map<String, List<String>> callees) {
  /** How far above a {@code def} its first decorator may be, which is the line a profiler gives. */
  private static final int DECORATOR_LINES = 6;

  private static final Pattern NAME_NOISE = Pattern.compile("\\.py\\b|\\(\\)");
  private static final Pattern NAME_BREAK = Pattern.compile("[:/]+");

  /**
   * One stage, with all that it calls. What the profile does not give is null, never zero.
   *
   * @param path the end of a function's path; null for a stage that someone named
   * @param line where a function is defined, or 0
   */
  public record StageCost(
      String name,
      @Nullable Double time,
      @Nullable Double peakBytes,
      @Nullable String path,
      int line) {

    public StageCost(String name, @Nullable Double time, @Nullable Double peakBytes) {
      this(name, time, peakBytes, null, 0);
    }

    /** Only the file and its folder are kept, since the rest is a path on someone's machine. */
    public static StageCost ofFunction(String name, String file, int line, double time) {
      return new StageCost(name, time, null, ending(file), line);
    }
  }

  /** Without the stages that bear on none of these seams. */
  public Profile reducedTo(List<Seam> seams) {
    Set<String> wanted =
        seams.stream()
            .flatMap(seam -> Stream.of(seam.symbol(), module(seam)))
            .map(Profile::lastName)
            .collect(Collectors.toSet());
    List<StageCost> kept =
        stages.stream()
            .filter(stage -> stage.peakBytes != null || wanted.contains(lastName(stage.name)))
            .toList();
    return new Profile(file, totalTime, kept, inSamples, samples, unfit, callees);
  }

  public Profile withCallees(Map<String, List<String>> known) {
    return new Profile(
        file, totalTime, stages, inSamples, samples, unfit, known.isEmpty() ? null : known);
  }

  /** With only the stages that are large enough to matter alone. */
  public Profile largeStages() {
    List<StageCost> kept = stages.stream().filter(stage -> share(stage) >= Census.MAJOR).toList();
    return new Profile(file, totalTime, kept, inSamples, samples, unfit, callees);
  }

  /** The share of the time in this very function, not in a stage that is named for its module. */
  public Optional<Double> shareOfFunction(Seam seam) {
    return Stream.concat(functions(seam).stream(), named(seam.symbol()).stream())
        .map(this::share)
        .max(Double::compare);
  }

  /** The share of the time in any of these seams. One that another calls is counted once. */
  public double shareOfAll(List<Seam> seams) {
    Set<StageCost> counted = new HashSet<>();
    Set<String> inside = new HashSet<>();
    Map<Seam, Double> shares = new LinkedHashMap<>();
    seams.forEach(seam -> shares.put(seam, stagesOf(seam).stream().mapToDouble(this::share).sum()));
    shares.entrySet().stream()
        .sorted(
            Map.Entry.<Seam, Double>comparingByValue()
                .reversed()
                .thenComparing(each -> -calleesOf(each.getKey()).size()))
        .map(Map.Entry::getKey)
        .forEachOrdered(
            seam -> {
              if (!inside.contains(seam.id())) {
                counted.addAll(stagesOf(seam));
                inside.addAll(calleesOf(seam));
              }
            });
    return Math.min(1, counted.stream().mapToDouble(this::share).sum());
  }

  private List<String> calleesOf(Seam seam) {
    return callees == null ? List.of() : callees.getOrDefault(seam.id(), List.of());
  }

  private double share(StageCost stage) {
    return totalTime == null || stage.time == null ? 0 : stage.time / totalTime;
  }

  /** The seam's own function; else the stages named for it; else those named for its module. */
  public List<StageCost> stagesOf(Seam seam) {
    return Stream.<Supplier<List<StageCost>>>of(
            () -> functions(seam), () -> named(seam.symbol()), () -> named(module(seam)))
        .map(Supplier::get)
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Empty when no stage is the seam's. */
  public Optional<Ceiling> ceiling(Seam seam) {
    List<StageCost> own = stagesOf(seam);
    return own.isEmpty()
        ? Optional.empty()
        : Optional.of(new Ceiling(file, time(own), memory(own), null, inSamples));
  }

  /** Whether a method's entry could be that of another class in the same file. */
  public boolean mayMistake(Seam seam) {
    return seam.symbol().contains(".")
        && functions(seam).stream().anyMatch(stage -> stage.line > 0 && !isAt(stage, seam));
  }

  private List<StageCost> functions(Seam seam) {
    String ours = "/" + ending(seam.path());
    List<StageCost> found =
        stages.stream()
            .filter(stage -> stage.path != null && ("." + seam.symbol()).endsWith("." + stage.name))
            .filter(stage -> ours.endsWith("/" + stage.path) || ("/" + stage.path).endsWith(ours))
            .toList();
    List<StageCost> exact = found.stream().filter(stage -> isAt(stage, seam)).toList();
    return exact.isEmpty() ? found : exact;
  }

  private static boolean isAt(StageCost stage, Seam seam) {
    return stage.line > 0
        && stage.line <= seam.line()
        && stage.line >= seam.line() - DECORATOR_LINES;
  }

  /** Named stages whose dotted name is the given one, or ends the same way. */
  private List<StageCost> named(String name) {
    String ours = dotted(name);
    return stages.stream()
        .filter(stage -> stage.path == null)
        .filter(stage -> ours.endsWith(dotted(stage.name)) || dotted(stage.name).endsWith(ours))
        .toList();
  }

  private static String module(Seam seam) {
    return seam.path().replaceFirst("(/__init__)?\\.\\w+$", "");
  }

  private static String dotted(String name) {
    return NAME_BREAK
        .matcher("/" + NAME_NOISE.matcher(name.toLowerCase(Locale.ROOT)).replaceAll(""))
        .replaceAll(".");
  }

  private static String lastName(String name) {
    String dotted = dotted(name);
    return dotted.substring(dotted.lastIndexOf('.') + 1);
  }

  private static String ending(String file) {
    List<String> parts =
        Stream.of(file.split("[/\\\\]", -1)).filter(part -> !part.matches("\\.{0,2}")).toList();
    return String.join("/", parts.subList(Math.max(0, parts.size() - 2), parts.size()));
  }

  private Ceiling.@Nullable Span time(List<StageCost> own) {
    if (totalTime == null || own.stream().anyMatch(stage -> stage.time == null)) {
      return null;
    }
    double spent = own.stream().mapToDouble(stage -> requireNonNull(stage.time)).sum();
    return new Ceiling.Span(totalTime, Math.max(0, totalTime - spent));
  }

  private Ceiling.@Nullable Span memory(List<StageCost> own) {
    if (own.stream().anyMatch(stage -> stage.peakBytes == null)) {
      return null;
    }
    return new Ceiling.Span(
        peak(stages.stream()), peak(stages.stream().filter(stage -> !own.contains(stage))));
  }

  private static double peak(Stream<StageCost> stages) {
    return stages.mapToDouble(stage -> requireNonNullElse(stage.peakBytes, 0.0)).max().orElse(0);
  }
}
