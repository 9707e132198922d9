package warpeval.evidence.packet;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import warpeval.evidence.input.InputLimits;

/** One file, as each of its three readers needs it: a packet, a run to compare, and stage costs. */
public record Imported(
    Packet packet,
    String title,
    List<Page.Section> sections,
    Run run,
    Costs costs,
    boolean cutOff) {

  public Page page() {
    List<String> bullets = new ArrayList<>(List.of("Format: " + title));
    if (!packet.complete()) {
      bullets.add("Partial: the file does not hold the whole run; see the gaps");
    }
    if (packet.simulated()) {
      bullets.add("Simulated: nothing ran on a device");
    }
    packet
        .provenance()
        .forEach(
            (key, value) ->
                bullets.add(
                    key.substring(0, 1).toUpperCase(Locale.ROOT)
                        + key.substring(1).replace('_', ' ')
                        + ": "
                        + InputLimits.brief("" + value)));
    List<Page.Section> all = new ArrayList<>();
    if (!packet.trusted()) {
      all.add(
          Page.Section.list(
              "Errors",
              packet.health().issues().stream()
                  .filter(Health.Issue::breaksTrust)
                  .map(issue -> issue.code() + ": " + issue.message())
                  .toList()));
    }
    all.add(Page.Section.list("Findings", packet.findings()));
    all.add(Page.Section.list("Evidence gaps", packet.gaps()));
    all.add(
        Page.Section.table(
            "Planes",
            "plane, level, reason",
            packet.planes().entrySet(),
            each ->
                List.of(
                    each.getKey().title(),
                    each.getValue().level().key(),
                    each.getValue().reason())));
    all.add(facts());
    all.add(
        Page.Section.table(
            "Coverage",
            "records, read",
            packet.health().coverage().entrySet(),
            each -> List.of(each.getKey().replace('_', ' '), Unit.COUNT.exact(each.getValue()))));
    all.addAll(sections);
    return new Page(
        "Evidence: " + String.join(", ", packet.files()),
        packet.trusted() ? "TRUSTED" : "UNTRUSTED",
        bullets,
        all);
  }

  /** The first few of each code, since the JSON has the rest. */
  private Page.Section facts() {
    Map<String, Integer> seen = new HashMap<>();
    List<Packet.Amount> shown = new ArrayList<>(packet.facts());
    shown.removeIf(fact -> seen.merge(fact.code(), 1, Integer::sum) > 3);
    return Page.Section.table(
        shown.size() < packet.facts().size()
            ? "Facts (three of each kind; --json has more)"
            : "Facts",
        "fact, of, value, source",
        shown,
        fact ->
            List.of(
                fact.code().replace('_', ' '),
                Page.name(fact.label()),
                fact.unit().exact(fact.value()),
                InputLimits.brief(fact.source())));
  }
}
