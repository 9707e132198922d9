package warpeval.validate.page;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A second-level heading and all below it. The opening is what precedes the first of them. */
public record ParsedSection(Kind kind, Text heading, List<ParsedBlock> blocks, List<Field> fields) {
  private static final Pattern SEAM_ID = Pattern.compile("(?i)B\\d+\\b");

  /** In the order that a report must keep. Other sections may stand anywhere. */
  public enum Kind {
    OPENING("the opening lines"),
    CENSUS("Where the time goes"),
    SEAM("B<n>"),
    CORRECTNESS("Correctness"),
    CAVEATS("Caveats that bound these numbers"),
    ENVIRONMENT("Environment and reproduction"),
    OTHER("another section");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    public static Kind of(Text heading) {
      String words = heading.words();
      if (SEAM_ID.matcher(words).lookingAt()) {
        return SEAM;
      }
      return Stream.of(CENSUS, CORRECTNESS, CAVEATS, ENVIRONMENT)
          .filter(kind -> words.regionMatches(true, 0, kind.title, 0, kind.title.length()))
          .findFirst()
          .orElse(OTHER);
    }

    @Override
    public String toString() {
      return title;
    }
  }

  public ParsedSection(Kind kind, Text heading, List<ParsedBlock> blocks) {
    this(kind, heading, blocks, Field.in(blocks));
  }

  public int line() {
    return heading.line();
  }

  /** A seam's ID, or the title of any other section. */
  public String name() {
    Matcher id = SEAM_ID.matcher(heading.words());
    return id.lookingAt() ? id.group().toUpperCase(Locale.ROOT) : kind.toString();
  }

  public Stream<Field> fields(Label label) {
    return fields.stream().filter(field -> field.label() == label);
  }

  public Optional<Field> field(Label label) {
    return fields(label).findFirst();
  }

  /** The texts below the heading. */
  public Stream<Text> texts() {
    return blocks.stream().flatMap(ParsedBlock::texts);
  }

  public Stream<ParsedBlock.Table> tables() {
    return blocks.stream()
        .filter(ParsedBlock.Table.class::isInstance)
        .map(ParsedBlock.Table.class::cast);
  }

  /** The rows of the tables that have exactly this layout. */
  List<ParsedBlock.Row> rows(Layout layout) {
    return tables().filter(layout::fits).flatMap(table -> table.rows().stream()).toList();
  }
}
