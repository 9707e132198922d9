package warpeval.protocol.state;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.facts.Facts;
import warpeval.protocol.facts.Intent;
import warpeval.protocol.gates.IntentQuestion;
import warpeval.protocol.gates.Removal;
import warpeval.protocol.measured.Census;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Settings;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.target.Seam;

/** An evaluation is its events: everything else is read from them. */
public final class Evaluation {
  public static final Evaluation EMPTY = new Evaluation(List.of());

  private final List<Event> events;

  // Worked out once, since a large target has thousands of seams and facts.
  private @Nullable Facts facts;
  private @Nullable IntentQuestion intentQuestion;

  private Evaluation(List<Event> events) {
    this.events = events;
  }

  /** Throws {@link IllegalStateException} for an event that the protocol does not allow here. */
  public Evaluation with(Event event) {
    Invariants.check(this, event);
    List<Event> next = new ArrayList<>(Outdated.remove(this, events, event));
    next.add(event);
    return new Evaluation(next);
  }

  public <T extends Event> List<T> all(Class<T> type) {
    return events.stream().filter(type::isInstance).map(type::cast).toList();
  }

  public <T extends Event> Optional<T> last(Class<T> type) {
    int at = lastIndexOf(type);
    return at < 0 ? Optional.empty() : Optional.of(type.cast(events.get(at)));
  }

  private int lastIndexOf(Class<? extends Event> type) {
    int at = events.size() - 1;
    while (at >= 0 && !type.isInstance(events.get(at))) {
      at--;
    }
    return at;
  }

  /** The events of a type that came after the last event of another. */
  private <T extends Event> List<T> since(Class<? extends Event> marker, Class<T> type) {
    int from = Math.max(0, lastIndexOf(marker));
    return events.subList(from, events.size()).stream()
        .filter(type::isInstance)
        .map(type::cast)
        .toList();
  }

  public Event.Started start() {
    return last(Event.Started.class).orElseThrow();
  }

  /** What stage 1 found, with the seams that the census added and the user did not refuse. */
  public Event.Screened screened() {
    Event.Screened read = last(Event.Screened.class).orElseThrow();
    List<Seam> seams = new ArrayList<>(foundByProfile());
    List<Seam> pending = List.of();
    for (Event event : events) {
      if (event instanceof Event.SeamsFound found) {
        pending = found.seams();
      } else if (event instanceof Event.Approved || event instanceof Event.Declined) {
        seams.addAll(event instanceof Event.Approved ? pending : List.of());
        pending = List.of();
      }
    }
    seams.addAll(pending);
    return seams.isEmpty()
        ? read
        : new Event.Screened(
            Stream.concat(read.seams().stream(), seams.stream()).toList(),
            read.coverage(),
            read.dependencies(),
            read.importedPackages(),
            read.notices(),
            read.profile());
  }

  /** The functions of an open scope that stage 1 had not listed. */
  public List<Seam> foundByProfile() {
    return all(Event.Watched.class).stream().flatMap(watched -> watched.found().stream()).toList();
  }

  /** The candidates that the first run chose, or all of them until it has. */
  public List<Seam> watched() {
    Predicate<Seam> isWatched = isWatched();
    return candidates().stream().filter(isWatched).toList();
  }

  private Predicate<Seam> isWatched() {
    Optional<Set<String>> chosen = last(Event.Watched.class).map(last -> Set.copyOf(last.seams()));
    return seam -> chosen.map(ids -> ids.contains(seam.id())).orElse(true);
  }

  /** One run settles thousands of candidates, which need no event each. */
  private Function<Seam, List<Event.AboutSeam>> passedOver() {
    Predicate<Seam> isOpen =
        census().isPresent() ? isWatched().or(pendingSeams()::contains) : seam -> true;
    return seam ->
        isOpen.test(seam) ? List.of() : List.of(new Event.Removed(seam.id(), Removal.NOT_CHOSEN));
  }

  /** The hot stages that wait for the user's word. */
  public List<Seam> pendingSeams() {
    if (!since(Event.SeamsFound.class, Event.Approved.class).isEmpty()
        || !since(Event.SeamsFound.class, Event.Declined.class).isEmpty()) {
      return List.of();
    }
    return last(Event.SeamsFound.class).map(Event.SeamsFound::seams).orElse(List.of());
  }

  /** Whether it came from another host, and has not been approved on this one. */
  public boolean hasJustMoved() {
    return last(Event.Moved.class).isPresent() && last(Event.Approved.class).isEmpty();
  }

  /** False once the scope has changed, or the census has been found wanting. */
  public boolean censusIsCurrent() {
    return census().isPresent()
        && (!selected().isEmpty()
            || (since(Event.Profiled.class, Event.Approved.class).isEmpty()
                && since(Event.Profiled.class, Event.Concluded.class).stream()
                    .flatMap(concluded -> concluded.gaps().stream())
                    .allMatch(gap -> gap.artifact() == Gap.Artifact.BOUNDARY)));
  }

  public boolean retakenIsCurrent() {
    return last(Event.Retaken.class).isPresent()
        && since(Event.Retaken.class, Event.Measured.class).stream()
            .noneMatch(measured -> measured.sweep().stage() == 5);
  }

  /** The sweep with all patches together, unless a seam has been measured again since. */
  public Optional<Event.Combined> combined() {
    return since(Event.Combined.class, Event.Measured.class).isEmpty()
        ? last(Event.Combined.class)
        : Optional.empty();
  }

  public Settings settings() {
    return last(Event.Configured.class)
        .map(set -> set.typed().over(set.file()))
        .orElse(Settings.NONE)
        .overDefaults();
  }

  public Facts facts() {
    if (facts == null) {
      facts =
          Facts.learned(
              all(Event.FactsLearned.class).stream().map(Event.FactsLearned::facts).toList());
    }
    return facts;
  }

  public Optional<Intent> answer() {
    return last(Event.IntentAnswered.class).map(Event.IntentAnswered::intent);
  }

  public IntentQuestion intentQuestion() {
    if (intentQuestion == null) {
      intentQuestion = IntentQuestion.of(facts(), candidates());
    }
    return intentQuestion;
  }

  /** The user's answer, or a stated permission in its place. */
  public Optional<Intent> intent() {
    return answer().or(() -> intentQuestion().permission().map(permission -> Intent.OPTIONAL));
  }

  /** The seams that stage 1 left standing. */
  public List<Seam> candidates() {
    Map<String, Removal> removals = screenedOut();
    return screened().seams().stream().filter(seam -> !removals.containsKey(seam.id())).toList();
  }

  public Seam candidate(String id) {
    return screened().seams().stream()
        .filter(seam -> seam.id().equals(id))
        .findFirst()
        .orElseThrow();
  }

  private Map<String, Removal> screenedOut() {
    return last(Event.GatesChecked.class).map(Event.GatesChecked::removals).orElse(Map.of());
  }

  public SeamState of(Seam seam) {
    List<Event.AboutSeam> own =
        all(Event.AboutSeam.class).stream()
            .filter(event -> event.seam().equals(seam.id()))
            .toList();
    return new SeamState(
        seam,
        Optional.ofNullable(screenedOut().get(seam.id())),
        own.isEmpty() ? passedOver().apply(seam) : own);
  }

  public List<SeamState> seams() {
    Map<String, Removal> removals = screenedOut();
    Map<String, List<Event.AboutSeam>> bySeam =
        all(Event.AboutSeam.class).stream().collect(Collectors.groupingBy(Event.AboutSeam::seam));
    Function<Seam, List<Event.AboutSeam>> passedOver = passedOver();
    return screened().seams().stream()
        .map(
            seam ->
                new SeamState(
                    seam,
                    Optional.ofNullable(removals.get(seam.id())),
                    bySeam.getOrDefault(seam.id(), passedOver.apply(seam))))
        .toList();
  }

  /** The seams that have a number, in its order. */
  public List<SeamState> selected() {
    return seams().stream()
        .filter(seamState -> seamState.number() > 0)
        .sorted(Comparator.comparingInt(SeamState::number))
        .toList();
  }

  /** The selected seams that are still in the evaluation. */
  public List<SeamState> standing() {
    return selected().stream().filter(seamState -> seamState.removal().isEmpty()).toList();
  }

  /** The standing seams whose baselines have been measured. */
  public List<SeamState> withBaselines() {
    return standing().stream().filter(SeamState::baselinesMeasured).toList();
  }

  /** The standing seams on which Warp has not been measured yet. */
  public List<SeamState> unfinished() {
    return standing().stream().filter(seamState -> !seamState.measuredEndToEnd()).toList();
  }

  public Optional<Census> census() {
    return last(Event.Profiled.class).map(Event.Profiled::census);
  }

  public List<Setup> setups() {
    return last(Event.SetupsFound.class)
        .map(Event.SetupsFound::setups)
        .orElseGet(() -> List.of(Setup.ofDependencies(screened().dependencies())));
  }

  /** Where the target's Python comes from. */
  public Setup setup() {
    return Setup.chosen(settings().plan(), setups());
  }

  public Optional<Scope> scope() {
    return last(Event.Previewed.class).map(Event.Previewed::scope);
  }

  /** Present only while the last word on the present scope is an approval, and intent allows it. */
  public Optional<Authorization> authorization() {
    boolean intended = intent().filter(intent -> intent != Intent.NO).isPresent();
    return last(Event.Approved.class)
        .map(Event.Approved::scope)
        .filter(approved -> intended && !declined() && scope().equals(Optional.of(approved)))
        .map(Authorization::new);
  }

  /** A refusal stands until the user approves after all, or there is a new scope to show. */
  private boolean declined() {
    return !since(Event.Approved.class, Event.Declined.class).isEmpty()
        && !since(Event.Previewed.class, Event.Declined.class).isEmpty();
  }

  /** What the work lacked when it last stopped, the first to be asked for first. */
  public Optional<List<Gap>> conclusion() {
    return since(Event.StageBegan.class, Event.Concluded.class).stream()
        .reduce((earlier, later) -> later)
        .map(
            concluded ->
                concluded.gaps().stream().sorted(Comparator.comparing(Gap::artifact)).toList());
  }

  public Optional<Gap> missing() {
    return conclusion().flatMap(gaps -> gaps.stream().findFirst());
  }

  /** The removal that ended the evaluation, when every seam is gone. */
  public Optional<Removal> abort() {
    List<Optional<Removal>> removals = seams().stream().map(SeamState::removal).toList();
    if (removals.stream().anyMatch(Optional::isEmpty)) {
      return Optional.empty();
    }
    return removals.stream()
        .flatMap(Optional::stream)
        .filter(Removal::aborts)
        .max(Comparator.comparingInt(Removal::stage));
  }

  public State state() {
    if (candidates().isEmpty()) {
      return abort().isPresent() ? State.ABORT : State.NO_CANDIDATE;
    }
    if (declined()) {
      return State.DECLINED;
    }
    if (authorization().isEmpty()) {
      return intent().isEmpty() ? State.AWAITING_INTENT : State.AWAITING_AUTHORIZATION;
    }
    // A patch that is handed in after the delivery takes the work up again.
    if (since(Event.StageBegan.class, Event.Delivered.class).isEmpty()
        || !since(Event.Delivered.class, Event.AboutSeam.class).isEmpty()) {
      return State.RUNNING;
    }
    if (missing().isPresent()) {
      return State.INCOMPLETE;
    }
    if (!everySeamEnded()) {
      return State.RUNNING;
    }
    return abort().isPresent() ? State.ABORT : State.DELIVERED;
  }

  boolean everySeamEnded() {
    return seams().stream()
        .allMatch(seamState -> seamState.removal().isPresent() || seamState.measuredEndToEnd());
  }

  public int stage() {
    if (state() == State.DELIVERED) {
      return 9;
    }
    return abort()
        .map(Removal::stage)
        .or(() -> missing().map(Gap::stage))
        .or(() -> last(Event.StageBegan.class).map(Event.StageBegan::stage))
        .orElse(1);
  }
}
