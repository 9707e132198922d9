package warpeval.evidence.packet;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;

/** All that an importer learns of a file. The rules that hold for every format are applied here. */
public final class Draft {
  public final Health health = new Health();
  public final Run run;
  public final Costs costs;
  public final Map<String, Object> provenance = new LinkedHashMap<>();
  public final Map<String, Long> coverage = new LinkedHashMap<>();
  public final Map<String, Object> details = new LinkedHashMap<>();

  /** More sections for the Markdown packet. */
  public final List<Page.Section> sections = new ArrayList<>();

  private final Importer importer;
  private final List<Input> inputs;
  private final Map<Plane, Capability> planes = new EnumMap<>(Plane.class);
  private final List<String> findings = new ArrayList<>();
  private final List<Packet.Amount> facts = new ArrayList<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private @Nullable String whyPartial;
  private boolean simulated;
  private boolean planesAreGaps = true;

  public Draft(Importer importer, List<Input> inputs) {
    this.importer = importer;
    this.inputs = inputs;
    run = new Run(importer.format(), inputs.get(0).name());
    costs = new Costs(inputs.get(0).name());
  }

  public void plane(Plane plane, Capability capability) {
    planes.put(plane, capability);
  }

  /** For a format whose warnings already say what its planes lack. */
  public void keepPlanesOutOfGaps() {
    planesAreGaps = false;
  }

  public void finding(String sentence) {
    findings.add(sentence);
  }

  public void fact(String code, String label, Number value, Unit unit, String source) {
    facts.add(new Packet.Amount(code, label, value, unit, source));
  }

  /** A fact for each of the costliest entries, and a finding on the first. */
  public void top(
      String code, String what, Collection<Tally.Entry> entries, Unit unit, String source) {
    List<Tally.Entry> top = Tally.top(entries);
    top.forEach(entry -> fact(code, entry.name(), entry.total(), unit, source));
    top.stream()
        .limit(1)
        .forEach(
            first ->
                finding(
                    "Most %s: %s, %s."
                        .formatted(
                            what, InputLimits.brief(first.name()), unit.rounded(first.total()))));
  }

  public void gap(String sentence) {
    gaps.add(sentence);
  }

  /** The file holds only a part of the run. {@code why} is a clause. */
  public void partial(String why) {
    whyPartial = requireNonNullElse(whyPartial, why);
  }

  public void simulated() {
    simulated = true;
    costs.unfit("its cycles are simulated, and nothing ran on a device");
  }

  private boolean isCutOff() {
    return inputs.stream().anyMatch(Input::isCutOff);
  }

  /** Ends the import. */
  public Imported finish() {
    inputs.stream()
        .filter(Input::isCutOff)
        .forEach(
            input -> {
              health.warning(
                  "cut_off",
                  input.name()
                      + " is cut off, so this packet is partial: it has only the records before the"
                      + " cut.");
              whyPartial = "the file is cut off";
            });
    boolean trusted = health.trusted();
    if (!trusted) {
      costs.unfit("it is untrusted");
    }
    if (whyPartial != null) {
      costs.unfit(whyPartial);
    }
    Map<Plane, Capability> levels = new EnumMap<>(Plane.class);
    for (Plane plane : Plane.values()) {
      Capability own = planes.getOrDefault(plane, Capability.unavailable("not in this format"));
      levels.put(
          plane,
          own.invalidIf(!trusted)
              .downgradedIf(
                  trusted && whyPartial != null && own.reaches(Capability.Level.PARTIAL),
                  String.valueOf(whyPartial)));
    }
    var packet =
        new Packet(
            Packet.SCHEMA,
            inputs.stream().map(Input::name).toList(),
            importer.format(),
            trusted,
            whyPartial == null,
            simulated,
            provenance,
            new Packet.Checks(health.issues(), coverage),
            levels,
            trusted ? findings : List.of(),
            trusted ? facts : List.of(),
            allGaps(levels),
            details);
    return new Imported(packet, importer.title(), sections, run, costs, isCutOff());
  }

  private List<String> allGaps(Map<Plane, Capability> levels) {
    Set<String> all = new LinkedHashSet<>();
    health.issues().stream()
        .filter(issue -> !issue.breaksTrust())
        .forEach(issue -> all.add(issue.message()));
    if (!health.trusted()) {
      all.add(
          "Findings and facts are withheld, because the file fails these checks: "
              + health.issues().stream()
                  .filter(Health.Issue::breaksTrust)
                  .map(Health.Issue::code)
                  .distinct()
                  .collect(joining(", "))
              + ".");
    }
    all.addAll(gaps);
    List<String> absent = new ArrayList<>();
    levels.forEach(
        (plane, capability) -> {
          if (!planes.containsKey(plane)) {
            absent.add(plane.title());
          } else if (planesAreGaps && !capability.reaches(Capability.Level.COMPLETE)) {
            all.add(
                "The %s plane is %s: %s."
                    .formatted(plane.title(), capability.level().key(), capability.reason()));
          }
        });
    if (!absent.isEmpty()) {
      all.add("Not in this format, and so unknown: " + String.join(", ", absent) + ".");
    }
    return List.copyOf(all);
  }
}
