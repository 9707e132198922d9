package warpeval.validate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Quoting;

/** The report gives no advice in its own voice. */
record NeutralityCheck(Report report, Results results, Findings findings) {
  private static final Pattern INTRODUCES_THE_USER =
      Pattern.compile("(?i)\\b(user|authoriz\\w+|asked|request\\w*|question|words)\\b");

  void run() {
    for (Section section : report.sections()) {
      // The title and a seam's heading hold the target's names, which may be any words.
      if (section.kind() != Section.Kind.SEAM) {
        inspect(section.heading());
      }
      boolean userSpeaks = false;
      for (Block block : section.blocks()) {
        boolean quoted = block instanceof Block.Paragraph paragraph && paragraph.quoted();
        boolean title = block.equals(report.title().orElse(null));
        if (!quoted) {
          userSpeaks = block.texts().anyMatch(t -> INTRODUCES_THE_USER.matcher(t.prose()).find());
        }
        if (!title && !(quoted && userSpeaks)) {
          block.texts().forEach(this::inspect);
        }
      }
    }
  }

  private void inspect(Text text) {
    for (MatchResult advice : Advice.in(text.prose())) {
      if (repeatsTheJournal(text, advice)) {
        continue;
      }
      findings.add(
          Code.NOT_NEUTRAL,
          text.lineAt(advice.start()),
          "`%s` recommends or ranks. State what was measured, and leave the decision to the"
              + " reader.",
          text.slice(advice.start(), advice.end()).words());
    }
  }

  /** An error message or a line of the target is no more the report's voice than a quotation. */
  private boolean repeatsTheJournal(Text text, MatchResult advice) {
    return results.journal().stream()
        .flatMap(entry -> strings(entry.json().path("data")))
        .filter(said -> said.length() > advice.end() - advice.start())
        .anyMatch(
            said -> {
              int at = text.plain().indexOf(said, advice.end() - said.length());
              return at >= 0 && at <= advice.start();
            });
  }

  /** The user's own words are always in quotation marks, and need no such allowance. */
  private static Stream<String> strings(JsonNode node) {
    if (node.isTextual()) {
      return Stream.of(Quoting.oneLine(node.asText()));
    }
    return node.has("words")
        ? Stream.empty()
        : node.valueStream().flatMap(NeutralityCheck::strings);
  }
}
