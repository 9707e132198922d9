package warpeval.validate;

import static java.util.stream.Collectors.joining;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Nothing of a template is left, and nothing hides in a comment. */
record PlaceholderCheck(Report report, Findings findings) {
  private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?(-->|$)");

  /** Angle brackets that hug their content, unlike those of {@code a < b} or {@code n<m, k>3}. */
  private static final Pattern BRACKETED =
      Pattern.compile("<(?![\\s=/!-])([^<>]{1,400})(?<![\\s=-])>(?![\\d=])");

  private static final Pattern TAG = Pattern.compile("(?s)([a-z]+)(?:\\s+[a-z-]+=.*|\\s*/)?");
  private static final Set<String> UNCLOSED_TAGS = Set.of("br", "hr", "img");

  void run() {
    String whole = report.texts().map(Text::prose).collect(joining("\n"));
    report.texts().forEach(text -> inspect(text, whole));
  }

  private void inspect(Text text, String whole) {
    Matcher comment = COMMENT.matcher(text.prose());
    while (comment.find()) {
      findings.add(
          Code.HTML_COMMENT,
          text.lineAt(comment.start()),
          "An HTML comment hides text from the reader. Remove it.");
    }
    Matcher bracketed = BRACKETED.matcher(text.prose());
    while (bracketed.find()) {
      if (!isMarkup(bracketed.group(1), whole)) {
        findings.add(
            Code.PLACEHOLDER,
            text.lineAt(bracketed.start()),
            "`%s` is an unfilled placeholder. Write the fact, or put code in a code span.",
            text.slice(bracketed.start(), bracketed.end()).words());
      }
    }
  }

  private static boolean isMarkup(String inside, String whole) {
    Matcher tag = TAG.matcher(inside);
    return tag.matches()
        && (UNCLOSED_TAGS.contains(tag.group(1)) || whole.contains("</" + tag.group(1) + ">"));
  }
}
