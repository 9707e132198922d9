package warpeval.terminal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.facts.Passage;

/** The passages that wait for the user's reading, each with what it would do. */
public record PassageText(List<Passage> open, NextCommands next) {
  private static final int MOST_OF_ONE_ORIGIN = 5;

  List<String> lines() {
    if (open.isEmpty()) {
      return List.of();
    }
    List<Passage> beyond =
        open.stream()
            .filter(each -> !each.isProposed())
            .collect(groupingBy(PassageText::origin))
            .values()
            .stream()
            .flatMap(alike -> alike.stream().skip(MOST_OF_ONE_ORIGIN))
            .toList();
    List<String> lines = new ArrayList<>();
    lines.add(
        "Passages that may bear on a gate%s. They decide nothing unless you say so:"
            .formatted(
                beyond.isEmpty()
                    ? ""
                    : " (%d of the best %d, which --json has)"
                        .formatted(open.size() - beyond.size(), open.size())));
    for (Passage passage : open.stream().filter(each -> !beyond.contains(each)).toList()) {
      lines.add("  [" + passage.number() + "] " + passage.source().cite());
      lines.add("      " + effect(passage));
    }
    lines.add(
        "  If one binds in another way, add --as %s. --for PATH[::SYMBOL] limits it to that code."
            .formatted(Bearing.words("|")));
    Passage first =
        open.stream().filter(each -> !each.isUndirected()).findFirst().orElse(open.get(0));
    String bind = "bind " + first.number();
    if (first.isUndirected()) {
      lines.add(
          "  To say that [%d] forbids CUDA: %s"
              .formatted(first.number(), next.command(bind + " --as A")));
      lines.add("  To say that it permits CUDA: " + next.command(bind + " --as permission"));
    } else {
      lines.add("  To say that [%d] binds: %s".formatted(first.number(), next.command(bind)));
    }
    lines.add("");
    return lines;
  }

  /** The repository, or one of the user's documents. */
  private static String origin(Passage passage) {
    return passage.isFromRepository() ? "" : passage.source().place().replaceFirst(":\\d+$", "");
  }

  /** Every condition is spelled out, since the user asserts them all. */
  public static String effect(Passage passage) {
    if (passage.isUndirected()) {
      return passage.gate().isPresent()
          ? "Gate A, or the intent. If it binds, say which with --as A or --as permission."
          : "It names nothing that a gate is about.";
    }
    return "%s%s. If it binds%s: %s."
        .formatted(
            passage.isProposed() ? "Proposed by the agent. " : "",
            passage.gate().map(letter -> "Gate " + letter).orElse(withoutGate(passage)),
            passage.scope().isEmpty() ? "" : ", for " + passage.scope(),
            passage.facts().stream().map(PassageText::condition).collect(joining("; ")));
  }

  private static String withoutGate(Passage passage) {
    return passage.facts().get(0).key() == FactKey.NVIDIA_PERMITTED ? "Intent" : "Contract";
  }

  private static String condition(Fact fact) {
    String meaning = fact.key().meaning().replaceFirst("^\\w+: ", "");
    if (fact.key().kind() != FactKey.Kind.YES_NO) {
      return meaning + " is " + fact.value();
    }
    return fact.value().equals(Fact.YES) ? meaning : "it is not so that " + meaning;
  }
}
