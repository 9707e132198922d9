package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits Markdown, reST, AsciiDoc or plain text into sections and blocks. One forgiving pass serves
 * them all, since real files mix them whatever their extension.
 */
final class Outline {
  private static final Pattern HEADING = Pattern.compile("(#{1,6}|={1,6}(?! \")) ++([^=].*)");
  private static final Pattern CALLOUT = Pattern.compile("!!!|\\?\\?\\?|===| {4}");
  private static final Pattern RULE = Pattern.compile("([-=~^*#+\"_])\\1{2,}+");
  private static final Pattern CODE_DIRECTIVE =
      Pattern.compile(
          "\\.\\.(?:"
              + " (?:[^:]*+(?::(?!:).*)?|(?:.*code|.*execut|math|raw|image|auto|toc|ipy|doct|plot|\\|).*))?");
  private static final int CODE_INDENT = 4;

  private final List<String> lines;
  private final boolean markdown;
  private final List<ProseSection> sections = new ArrayList<>();
  private final StringBuilder underlines = new StringBuilder();
  private ProseSection section = new ProseSection("", 1, 0, new ArrayList<>(), null);
  private int at;

  private Outline(Document document) {
    lines = document.text().lines().toList();
    markdown = document.name().toLowerCase(Locale.ROOT).matches(".*\\.(?:mdx?|markdown)");
  }

  static List<ProseSection> of(Document document) {
    var outline = new Outline(document);
    outline.sections.add(outline.section);
    while (outline.at < outline.lines.size()) {
      outline.read();
    }
    return outline.sections;
  }

  private void read() {
    String line = line(at);
    Matcher marked = HEADING.matcher(line);
    String closer = closer(at);
    if (!closer.isEmpty()) {
      int first = at;
      take(false, next -> !line(next - 1).substring(next - 1 == first ? 3 : 0).contains(closer));
    } else if (line.isEmpty() || RULE.matcher(line).matches()) {
      at++;
    } else if (CODE_DIRECTIVE.matcher(line).matches()) {
      takeDeeperThan(indent(at));
    } else if (isIndentedCode()) {
      takeDeeperThan(indent(at) - 1);
    } else if (marked.matches()) {
      open(marked.group(2), marked.group(1).length());
    } else if (isUnderlined(at)) {
      String style = line(at + 1).substring(0, 1);
      underlines.append(underlines.indexOf(style) < 0 ? style : "");
      open(line, underlines.indexOf(style) + 1);
      at++;
    } else {
      take(true, this::continuesProse);
    }
  }

  /** What ends the code, comment or front matter that a line opens. */
  private String closer(int index) {
    String line = line(index);
    if (line.startsWith("```") || (markdown && line.startsWith("~~~"))) {
      return line.substring(0, 3);
    }
    if (index == 0 && markdown && line.equals("---") && lines.lastIndexOf(line) > 0) {
      return line;
    }
    return line.startsWith("<!--") ? "-->" : line.startsWith("<pre") ? "</pre>" : "";
  }

  private boolean isIndentedCode() {
    List<ProseBlock> blocks = section.blocks();
    ProseBlock before =
        blocks.isEmpty() ? new ProseBlock(0, "", true) : blocks.get(blocks.size() - 1);
    boolean announced = before.text().endsWith("::") && !before.text().strip().startsWith(".. ");
    return announced
        ? indent(at) > indent(before.line() - 1)
        : markdown && indent(at) >= CODE_INDENT && !holdsIndentedProse(before);
  }

  /** A list, a callout or a tab, or a paragraph within one. */
  private static boolean holdsIndentedProse(ProseBlock block) {
    return block.prose() && (block.isListed() || CALLOUT.matcher(block.text()).lookingAt());
  }

  private boolean isUnderlined(int index) {
    return index + 1 < lines.size()
        && RULE.matcher(line(index + 1)).matches()
        && closer(index + 1).isEmpty();
  }

  private boolean continuesProse(int index) {
    return !line(index).isEmpty()
        && closer(index).isEmpty()
        && !isUnderlined(index)
        && !HEADING.matcher(line(index)).matches();
  }

  private void open(String heading, int depth) {
    ProseSection parent =
        section.outwards().filter(up -> up.depth() < depth).findFirst().orElseThrow();
    section = new ProseSection(heading, ++at, depth, new ArrayList<>(), parent);
    sections.add(section);
  }

  private void takeDeeperThan(int indent) {
    take(false, next -> line(next).isEmpty() || indent(next) > indent);
  }

  private void take(boolean prose, IntPredicate continues) {
    int first = at++;
    while (at < lines.size() && continues.test(at)) {
      at++;
    }
    section
        .blocks()
        .add(new ProseBlock(first + 1, String.join("\n", lines.subList(first, at)), prose));
  }

  private String line(int index) {
    return lines.get(index).strip();
  }

  private int indent(int index) {
    String line = lines.get(index);
    return line.startsWith("\t") ? CODE_INDENT : line.length() - line.stripLeading().length();
  }
}
