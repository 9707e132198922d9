package warpeval.protocol.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import warpeval.journal.Events;
import warpeval.protocol.contract.Contract;
import warpeval.protocol.plan.Scope;
import warpeval.testing.Stored;

/** Whatever code records them, no order of events that the journal admits breaks a rule. */
class EventOrderPropertyTest {
  private static final List<String> LINES = Stored.everyEvent();
  private static final List<Event> REAL = LINES.stream().map(Events::decode).toList();

  /** What faulty code might record: a looser contract, or a sweep without Warp as the last one. */
  private static final List<Event> FORGED =
      LINES.stream()
          .flatMap(
              line ->
                  Stream.of(
                          line.replace("\"atol\":0.0", "\"atol\":1.0"),
                          line.replace("\"sweep\":{\"stage\":5", "\"sweep\":{\"stage\":7"))
                      .filter(changed -> !changed.equals(line)))
          .map(Events::decode)
          .toList();

  @Provide
  Arbitrary<List<Event>> orders() {
    return Arbitraries.longs().map(EventOrderPropertyTest::disturbed);
  }

  private static List<Event> disturbed(long seed) {
    var random = new Random(seed);
    List<Event> events = new ArrayList<>(REAL);
    for (int changes = random.nextInt(6); changes > 0; changes--) {
      int at = random.nextInt(events.size());
      switch (random.nextInt(4)) {
        case 0 -> events.subList(at, Math.min(events.size(), at + 1 + random.nextInt(25))).clear();
        case 1 -> events.add(at, REAL.get(random.nextInt(REAL.size())));
        case 2 -> events.addAll(at, FORGED);
        default ->
            events.addAll(at, List.of(new Event.Concluded(List.of()), new Event.Delivered()));
      }
    }
    return events;
  }

  @Property(tries = 300, seed = "9")
  void noOrderWorksUnapprovedLoosensAContractOrDeliversWithoutCuda(
      @ForAll("orders") List<Event> events) {
    Evaluation evaluation = Evaluation.EMPTY;
    Map<String, Contract> locked = new HashMap<>();
    Scope approved = null;
    boolean delivered = false;
    for (Event event : events) {
      try {
        evaluation = evaluation.with(event);
      } catch (IllegalStateException refused) {
        continue;
      }
      if (event instanceof Event.Approved approval) {
        approved = approval.scope();
      } else if (event instanceof Event.Moved) {
        approved = null;
      }
      if (evaluation.scope().isEmpty()) {
        continue;
      }
      if (evaluation.authorization().isPresent()) {
        assertThat(evaluation.scope()).contains(approved);
      }
      if (event instanceof Event.SolutionSettled settled
          && settled.solution().onWarp()
          && settled.solution().ran()) {
        locked.putIfAbsent(settled.seam(), contracts(evaluation).get(settled.seam()));
      }
      contracts(evaluation)
          .forEach(
              (seam, contract) ->
                  assertThat(contract).isEqualTo(locked.getOrDefault(seam, contract)));
      if (evaluation.state() == State.DELIVERED) {
        delivered = true;
        assertThat(evaluation.standing())
            .isNotEmpty()
            .allMatch(EventOrderPropertyTest::hasCudaRecord);
      }
    }
    Statistics.collect(delivered);
    Statistics.coverage(
        reached -> {
          reached.check(true).percentage(share -> share > 10);
          reached.check(false).percentage(share -> share > 10);
        });
  }

  private static Map<String, Contract> contracts(Evaluation evaluation) {
    return evaluation.all(Event.ContractFrozen.class).stream()
        .collect(
            Collectors.toMap(
                Event.ContractFrozen::seam,
                Event.ContractFrozen::contract,
                (earlier, later) -> later));
  }

  private static boolean hasCudaRecord(SeamState seam) {
    return seam.sweep().stream()
        .flatMap(sweep -> sweep.measurements().stream())
        .anyMatch(each -> each.device() != null);
  }

  @Test
  void aPatchHandedInAfterTheDeliveryTakesTheWorkUpAgain() {
    Evaluation evaluation = Evaluation.EMPTY;
    for (Event event : REAL.stream().takeWhile(each -> !(each instanceof Event.Moved)).toList()) {
      evaluation = evaluation.with(event);
    }
    assertThat(evaluation.state()).isEqualTo(State.DELIVERED);
    assertThat(evaluation.with(evaluation.last(Event.Submitted.class).orElseThrow()).state())
        .isEqualTo(State.RUNNING);
  }
}
