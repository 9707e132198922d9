package warpeval.validate;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The report gives no advice in its own voice. */
record NeutralityCheck(Report report, Findings findings) {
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
      findings.add(
          Code.NOT_NEUTRAL,
          text.lineAt(advice.start()),
          "`%s` recommends or ranks. State what was measured, and leave the decision to the"
              + " reader.",
          text.slice(advice.start(), advice.end()).words());
    }
  }
}
