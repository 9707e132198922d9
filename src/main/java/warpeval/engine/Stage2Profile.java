package warpeval.engine;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import warpeval.protocol.Census;
import warpeval.protocol.Event;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Figures;
import warpeval.protocol.Gap;
import warpeval.protocol.Removal;
import warpeval.protocol.Seam;
import warpeval.protocol.ShareGate;
import warpeval.protocol.StatedFacts;

/**
 * Stage 2: the census, then for each costly seam its floor and Gate F. What is left is selected.
 */
record Stage2Profile(Work work) {
  void run() {
    work.attempt(
        "",
        () -> {
          if (work.evaluation().selected().isEmpty()) {
            work.record(new Event.Profiled(new CensusTaker(work).take()));
          }
          Census census = work.evaluation().census().orElseThrow();
          census.stages().forEach(stage -> decide(census, stage));
          settleUnseen(census);
        });
  }

  /** Seams that run inside one another are alternatives: one of each chain goes on. */
  private void decide(Census census, Census.Stage stage) {
    Seam seam = seam(stage.seam());
    if (work.on(seam).removal().isPresent() || work.on(seam).number() > 0) {
      return;
    }
    Optional<Removal> removal =
        nested(stage).or(() -> enclosing(census, stage)).or(() -> share(census, stage));
    work.record(
        removal
            .<Event>map(why -> new Event.Removed(seam.id(), why))
            .orElseGet(
                () -> new Event.Selected(seam.id(), work.evaluation().selected().size() + 1)));
  }

  private Optional<Removal> nested(Census.Stage stage) {
    return work.evaluation().selected().stream()
        .filter(
            outer ->
                stage.within().getOrDefault(outer.seam().id(), 0.0) >= stage.inclusiveSeconds() / 2)
        .findFirst()
        .map(
            outer ->
                alternative("part of " + outer.label(), "it runs inside " + outer.seam().symbol()));
  }

  /**
   * A seam that no recipe fits gives way to inner ones that a recipe fits, if they are most of it.
   */
  private Optional<Removal> enclosing(Census census, Census.Stage stage) {
    List<Census.Stage> inner =
        census.stages().stream().filter(other -> other.within().containsKey(stage.seam())).toList();
    ToDoubleFunction<Census.Stage> inside = other -> other.within().getOrDefault(stage.seam(), 0.0);
    double half = stage.inclusiveSeconds() / 2;
    if (inner.stream().mapToDouble(inside).sum() < half || fits(stage)) {
      return Optional.empty();
    }
    List<Census.Stage> served = new ArrayList<>();
    for (Census.Stage other : inner) {
      if (served.stream().noneMatch(outer -> other.within().containsKey(outer.seam()))
          && fits(other)) {
        served.add(other);
      }
    }
    String names =
        served.stream().map(other -> seam(other.seam()).symbol()).collect(joining(" and "));
    return Optional.of(
            alternative(
                "encloses " + names, "most of its time is spent there, and no recipe fits it"))
        .filter(removal -> served.stream().mapToDouble(inside).sum() >= half);
  }

  private boolean fits(Census.Stage stage) {
    return new Binder(work).fit(seam(stage.seam())).isPresent();
  }

  private static Removal alternative(String name, String fact) {
    return new Removal(Removal.Kind.ALTERNATIVE, name, 2, fact, "one seam of a chain is evaluated");
  }

  private Optional<Removal> share(Census census, Census.Stage stage) {
    Seam seam = seam(stage.seam());
    Event.FloorSettled floor = new CensusTaker(work).floor(seam, census, stage);
    work.record(floor);
    StatedFacts facts = work.evaluation().facts().stated(seam);
    boolean disowned =
        facts
            .settled(FactKey.REPRESENTATIVE)
            .filter(fact -> fact.rank() == Fact.Rank.USER && fact.value().equals(Fact.NO))
            .isPresent();
    // Each run is one sample, so the seam's own timer has to agree before the gate may fire.
    return Optional.ofNullable(floor.floor())
        .filter(measured -> stage.minorIn(measured.whole()) && !disowned)
        .flatMap(
            measured ->
                new ShareGate(seam, facts, work.evaluation().settings())
                    .check(measured.ceiling(), 2));
  }

  private void settleUnseen(Census census) {
    List<Seam> unseen =
        work.evaluation().candidates().stream()
            .filter(seam -> census.stage(seam).isEmpty() && work.on(seam).removal().isEmpty())
            .toList();
    if (census.stages().isEmpty() && census.unobserved().isEmpty()) {
      throw new Work.Lacking(
          Gap.Artifact.WORKLOAD,
          "the workload ran, but called none of the "
              + Figures.count(unseen.size(), "seam")
              + " in scope");
    }
    for (Seam seam : unseen) {
      String blindSpot = census.unobserved().get(seam.id());
      if (blindSpot != null && work.evaluation().selected().isEmpty()) {
        work.lack(
            Gap.Artifact.WORKLOAD,
            seam.id(),
            seam.symbol() + " could not be observed: " + blindSpot);
      } else {
        String name = blindSpot == null ? "not exercised" : "not observed";
        String fact = requireNonNullElse(blindSpot, "the workload never called it");
        work.record(
            new Event.Removed(
                seam.id(),
                new Removal(Removal.Kind.NOT_EXERCISED, name, 2, fact, "its cost is unknown")));
      }
    }
  }

  private Seam seam(String id) {
    return work.evaluation().candidates().stream()
        .filter(seam -> seam.id().equals(id))
        .findFirst()
        .orElseThrow();
  }
}
