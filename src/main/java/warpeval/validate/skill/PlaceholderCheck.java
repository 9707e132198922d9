package warpeval.validate.skill;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import warpeval.validate.common.Findings;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.ParsedReport;

/** Nothing of a template is left, and nothing hides in a comment. */
public record PlaceholderCheck(ParsedReport report, Findings findings) {
  private static final Code PLACEHOLDER = Code.error("placeholder");
  private static final Code HTML_COMMENT = Code.error("html-comment");

  private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?(-->|$)");

  /** Angle brackets that hug their content, unlike those of {@code a < b} or {@code n<m, k>3}. */
  private static final Pattern BRACKETED =
      Pattern.compile("<(?![\\s=/!-])([^<>]{1,400})(?<![\\s=-])>(?![\\d=])");

  private static final Pattern TAG = Pattern.compile("(?s)([a-z]+)(?:\\s+[a-z-]+=.*|\\s*/)?");
  private static final Pattern CLOSING_TAG = Pattern.compile("</([a-z]+)>");
  private static final Set<String> UNCLOSED_TAGS = Set.of("br", "hr", "img");

  public void run() {
    Set<String> closed =
        report
            .texts()
            .flatMap(text -> CLOSING_TAG.matcher(text.prose()).results())
            .map(tag -> tag.group(1))
            .collect(Collectors.toSet());
    report.texts().forEach(text -> inspect(text, closed));
  }

  private void inspect(Text text, Set<String> closed) {
    Matcher comment = COMMENT.matcher(text.prose());
    while (comment.find()) {
      findings.add(
          HTML_COMMENT,
          text.lineAt(comment.start()),
          "An HTML comment hides text from the reader. Remove it.");
    }
    Matcher bracketed = BRACKETED.matcher(text.prose());
    while (bracketed.find()) {
      if (!isMarkup(bracketed.group(1), closed)) {
        findings.add(
            PLACEHOLDER,
            text.lineAt(bracketed.start()),
            "`%s` is an unfilled placeholder. Write the fact, or put code in a code span.",
            text.slice(bracketed.start(), bracketed.end()).words());
      }
    }
  }

  private static boolean isMarkup(String inside, Set<String> closed) {
    Matcher tag = TAG.matcher(inside);
    return tag.matches() && (UNCLOSED_TAGS.contains(tag.group(1)) || closed.contains(tag.group(1)));
  }
}
