package warpeval.report.document;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import warpeval.io.Quoting;
import warpeval.protocol.target.Claim;

/** One line of text, in which each figure keeps its tie to a record. */
public record Prose(@JsonValue List<Span> spans) {
  public static final Prose EMPTY = new Prose(List.of());
  public static final Prose DASH = of("—");
  public static final Prose NOT_MEASURED = missing("not measured");
  public static final Prose NOT_AVAILABLE = missing("not available");

  /** Follows each contended figure, wherever it stands. */
  public static final String CONTENDED = "†";

  /** Each {@code {}} takes the next filling: prose, a span, or a value to print as plain words. */
  public static Prose of(String pattern, Object... fillings) {
    String[] parts = pattern.split("\\{}", -1);
    if (parts.length != fillings.length + 1) {
      throw new IllegalArgumentException("the fillings do not fit \"" + pattern + "\"");
    }
    List<Object> pieces = new ArrayList<>(List.of(parts[0]));
    for (int at = 0; at < fillings.length; at++) {
      pieces.addAll(List.of(fillings[at], parts[at + 1]));
    }
    return join("", pieces.stream());
  }

  /** Leaves out the pieces that are empty. */
  public static Prose join(String separator, Stream<?> pieces) {
    List<Span> spans = new ArrayList<>();
    for (List<Span> piece : pieces.map(Prose::spansOf).filter(each -> !each.isEmpty()).toList()) {
      if (!spans.isEmpty()) {
        spansOf(separator).forEach(span -> append(spans, span));
      }
      piece.forEach(span -> append(spans, span));
    }
    return new Prose(List.copyOf(spans));
  }

  private static List<Span> spansOf(Object piece) {
    if (piece instanceof Prose prose) {
      return prose.spans;
    }
    if (piece instanceof Figure figure && figure.contended()) {
      return List.of(figure, new Span.Words(CONTENDED));
    }
    Span span =
        piece instanceof Span given ? given : new Span.Words(Quoting.oneLine(piece.toString()));
    return span.text().isEmpty() ? List.of() : List.of(span);
  }

  private static void append(List<Span> spans, Span next) {
    int last = spans.size() - 1;
    if (last >= 0 && spans.get(last) instanceof Span.Words before && next instanceof Span.Words) {
      spans.set(last, new Span.Words(before.text() + next.text()));
    } else {
      spans.add(next);
    }
  }

  public static Prose code(String text) {
    return marked("code", text);
  }

  public static Prose codes(Stream<String> texts) {
    return join(", ", texts.map(Prose::code));
  }

  public static Prose file(String path) {
    return marked("file", path);
  }

  public static Prose strong(String text) {
    return marked("strong", text);
  }

  public static Prose missing(String words) {
    return marked("missing", words);
  }

  public static Prose label(Claim.Label label) {
    return marked("label", "(" + label.name().toLowerCase(Locale.ROOT) + ")");
  }

  public static Prose quoted(String words) {
    return of("\"{}\"", words.replace('"', '\''));
  }

  private static Prose marked(String kind, String text) {
    return join("", Stream.of(new Span.Marked(kind, Quoting.oneLine(text).strip())));
  }

  public boolean isEmpty() {
    return spans.isEmpty();
  }

  /** This text within a pattern of one hole, or nothing if there is no text. */
  public Prose within(String pattern) {
    return isEmpty() ? this : of(pattern, this);
  }

  public Prose onlyIf(boolean wanted) {
    return wanted ? this : EMPTY;
  }

  public Prose or(Prose other) {
    return isEmpty() ? other : this;
  }

  public String plain() {
    return spans.stream().map(Span::text).collect(joining());
  }

  boolean isContended() {
    return spans.stream().anyMatch(span -> span instanceof Figure figure && figure.contended());
  }

  /** The files that it links, and those that its figures were read from. */
  Stream<String> files() {
    return spans.stream()
        .flatMap(
            span ->
                span instanceof Figure figure
                    ? figure.files()
                    : Stream.of(span.text())
                        .filter(path -> span.equals(new Span.Marked("file", path))));
  }
}
