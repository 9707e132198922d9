package warpeval.validate.common;

import static java.util.Objects.requireNonNullElse;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.validate.page.Field;
import warpeval.validate.page.Label;
import warpeval.validate.page.Text;
import warpeval.validate.read.ParsedReport;

/**
 * The evaluation state as written.
 *
 * @param reason the words after the dash, to the end of the sentence
 * @param rest what follows in the same paragraph, and so belongs to the summary
 */
public record StateLine(int line, State state, String reason, String rest) {
  public enum State {
    COMPLETE,
    ABORTED,
    INCOMPLETE
  }

  private static final Pattern FORM =
      Pattern.compile(
          "(?is)\\s*(complete|aborted|incomplete)\\b"
              + "(?:\\h*(?:[:,(]|"
              + Text.DASH
              + "|(?=at |by ))(.*?)(?:\\.(?=\\s)|$)|\\h*(?:[.;\\n]|$))(.*)");

  public static Optional<StateLine> of(ParsedReport report) {
    return report.opening().field(Label.STATE).flatMap(StateLine::of);
  }

  private static Optional<StateLine> of(Field field) {
    Matcher form = FORM.matcher(field.value().plain());
    if (!form.matches()) {
      return Optional.empty();
    }
    State state = State.valueOf(form.group(1).toUpperCase(Locale.ROOT));
    String reason = requireNonNullElse(form.group(2), "").strip();
    // A reason with no full stop may have the summary on the lines below it.
    String wrapped = reason.contains("\n") ? reason.substring(reason.indexOf('\n')) + ". " : "";
    return Optional.of(new StateLine(field.line(), state, reason, wrapped + form.group(3)));
  }
}
