package warpeval.validate.skill;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.validate.common.Findings;
import warpeval.validate.page.ParsedBlock;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.Limits;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.Results;

/** The report gives no advice in its own voice. */
public record NeutralityCheck(
    ParsedReport report, Results results, Limits limits, Findings findings) {
  private static final Code NOT_NEUTRAL = Code.error("not-neutral");

  private static final Pattern INTRODUCES_THE_USER =
      Pattern.compile("(?i)\\b(user|authoriz\\w+|asked|request\\w*|question|words)\\b");

  public void run() {
    ParsedBlock titleBlock = report.title().orElse(null);
    List<String> journal =
        results.journal().stream()
            .flatMap(entry -> strings(entry.json().path("data")))
            .distinct()
            .toList();
    for (ParsedSection section : report.sections()) {
      // The title and a seam's heading hold the target's names, which may be any words.
      if (section.kind() != ParsedSection.Kind.SEAM) {
        inspect(section.heading(), journal);
      }
      boolean userSpeaks = false;
      for (ParsedBlock block : section.blocks()) {
        boolean quoted = block instanceof ParsedBlock.Paragraph paragraph && paragraph.quoted();
        boolean title = block.equals(titleBlock);
        if (!quoted) {
          userSpeaks = block.texts().anyMatch(t -> INTRODUCES_THE_USER.matcher(t.prose()).find());
        }
        if (!title && !(quoted && userSpeaks)) {
          block.texts().forEach(text -> inspect(text, journal));
        }
      }
    }
  }

  private void inspect(Text text, List<String> journal) {
    for (MatchResult advice : AdviceWording.in(text.prose())) {
      if (repeatsTheJournal(text, advice, journal)) {
        continue;
      }
      findings.add(
          NOT_NEUTRAL,
          text.lineAt(advice.start()),
          "`%s` recommends or ranks. State what was measured, and leave the decision to the"
              + " reader.",
          text.slice(advice.start(), advice.end()).words());
    }
  }

  /** An error message or a line of the target is no more the report's voice than a quotation. */
  private boolean repeatsTheJournal(Text text, MatchResult advice, List<String> journal) {
    limits.spend(journal.size() * (1 + text.plain().length() / 10.0));
    return journal.stream()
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
      // No text of the report is long enough to hold a longer one.
      return Stream.of(node.asText())
          .filter(said -> said.length() < Limits.CHARACTERS_WITHOUT_A_BLANK_LINE)
          .map(Quoting::oneLine);
    }
    return node.has("words")
        ? Stream.empty()
        : node.valueStream().flatMap(NeutralityCheck::strings);
  }
}
