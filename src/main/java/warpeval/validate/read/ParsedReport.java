package warpeval.validate.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.validate.page.Label;
import warpeval.validate.page.ParsedBlock;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.page.Text;

/** The Markdown file, cut into sections. Parsing accepts anything; the checks judge it. */
public record ParsedReport(List<ParsedSection> sections) {
  public static final String FILE = "warp-evaluation-report.md";

  private static final Pattern TITLE =
      Pattern.compile("(?is).+ Warp evaluation evidence ?" + Text.DASH + " ?\\S.*");
  private static final Pattern HASH = Pattern.compile("\\p{XDigit}{7,64}\\b");

  public static ParsedReport parse(String source, Limits limits) {
    var sections = new ArrayList<ParsedSection>();
    ParsedSection.Kind kind = ParsedSection.Kind.OPENING;
    Text heading = Text.unstyled(1, "");
    var blocks = new ArrayList<ParsedBlock>();
    for (ParsedBlock block : MarkdownParser.parse(source)) {
      block
          .texts()
          .forEach(text -> limits.spendOnText(text.plain().length() + 5 * text.marks().size()));
      Limits.require(sections.size(), Limits.SECTIONS, FILE, "sections");
      if (block instanceof ParsedBlock.Heading next && next.level() == 2) {
        sections.add(new ParsedSection(kind, heading, List.copyOf(blocks)));
        heading = next.text();
        kind = ParsedSection.Kind.of(heading);
        blocks.clear();
      } else {
        blocks.add(block);
      }
    }
    sections.add(new ParsedSection(kind, heading, List.copyOf(blocks)));
    return new ParsedReport(sections);
  }

  public ParsedSection opening() {
    return sections.get(0);
  }

  public Optional<ParsedBlock> title() {
    return opening().blocks().stream()
        .filter(
            block ->
                block instanceof ParsedBlock.Heading heading
                    && heading.level() == 1
                    && TITLE.matcher(heading.text().words()).matches())
        .findFirst();
  }

  List<ParsedSection> all(ParsedSection.Kind kind) {
    return sections.stream().filter(section -> section.kind() == kind).toList();
  }

  public Optional<ParsedSection> first(ParsedSection.Kind kind) {
    return all(kind).stream().findFirst();
  }

  public List<ParsedSection> seams() {
    return all(ParsedSection.Kind.SEAM);
  }

  public Stream<Text> texts() {
    return sections.stream().flatMap(s -> Stream.concat(Stream.of(s.heading()), s.texts()));
  }

  /** The pinned commit, in lower case; it may be abbreviated. */
  public Optional<String> commit() {
    return opening().field(Label.COMMIT).flatMap(field -> hashAtStart(field.value().words()));
  }

  public static Optional<String> hashAtStart(String text) {
    Matcher hash = HASH.matcher(text);
    return hash.lookingAt() ? Optional.of(hash.group().toLowerCase(Locale.ROOT)) : Optional.empty();
  }
}
