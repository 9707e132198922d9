package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import warpeval.screen.policy.Block.Kind;

/**
 * Splits Markdown, reST or plain text into blocks, leaving out code and comments. One forgiving
 * pass serves all three, since real files mix them whatever their extension.
 */
final class Outline {
  private static final Pattern HEADING = Pattern.compile("(#{1,6}|={1,6}) +(\\S.*)");
  private static final Pattern UNDERLINE = Pattern.compile("([-=~^*#+\"_])\\1{2,}+");
  private static final Pattern BULLET = Pattern.compile("(?:[-*+•]|\\(?(?:\\d{1,3}|[a-z#])[.)]) +");
  private static final Pattern FIELD =
      Pattern.compile(":?\\**+\\p{Lu}[\\w -]{1,30}+\\**+:\\**+ .*");
  private static final Pattern TABLE_RULE = Pattern.compile("[-=+|: ]{3,}+");
  private static final Pattern ADMONITION =
      Pattern.compile("\\.\\. (?:note|warning|important|attention|caution|admonition|danger)::");
  private static final int CODE_INDENT = 4;

  private final List<String> lines;
  private final boolean markdown;
  private final List<Block> blocks = new ArrayList<>();
  private final StringBuilder underlines = new StringBuilder();
  private final StringBuilder open = new StringBuilder();
  private Block start = new Block(Kind.PARAGRAPH, 0, 0, "");
  private boolean inColumns;
  private int at;

  private Outline(Document document) {
    lines = document.text().lines().toList();
    markdown = document.name().toLowerCase(Locale.ROOT).matches(".*\\.(?:mdx?|markdown)");
  }

  static List<Block> of(Document document) {
    var outline = new Outline(document);
    for (; outline.at < outline.lines.size(); outline.at++) {
      outline.readLine();
    }
    outline.close();
    return outline.blocks;
  }

  private void readLine() {
    String line = lines.get(at).strip();
    if (line.isEmpty()) {
      inColumns = false;
      boolean literalFollows = open.toString().endsWith("::");
      close();
      if (literalFollows) {
        skipDeeperThan(indent(at - 1));
      }
    } else if (!skipCode(line) && !readHeading(line) && !readRow(line)) {
      readProse(line);
    }
  }

  private boolean skipCode(String line) {
    if (line.startsWith("```") || (markdown && line.startsWith("~~~"))) {
      skipThrough(line.substring(0, 3), line.substring(3));
    } else if (line.startsWith("<!--")) {
      skipThrough("-->", line);
    } else if (line.startsWith("<pre")) {
      skipThrough("</pre>", line);
    } else if (line.startsWith(".. ") || line.equals("..")) {
      if (ADMONITION.matcher(line).lookingAt() || line.startsWith(".. list-table::")) {
        return false;
      }
      skipDeeperThan(indent(at));
    } else {
      boolean afterProse = open.isEmpty() && start.kind() != Kind.ITEM;
      return markdown && afterProse && indent(at) >= CODE_INDENT;
    }
    close();
    return true;
  }

  private boolean readHeading(String line) {
    Matcher marked = HEADING.matcher(line);
    if (!Character.isLetter(line.charAt(0))
        && marked.matches()
        && !TABLE_RULE.matcher(line).matches()) {
      add(Kind.HEADING, marked.group(1).length(), marked.group(2));
      return true;
    }
    if (UNDERLINE.matcher(line).matches()) {
      if (!open.isEmpty() && start.kind() == Kind.PARAGRAPH && start.line() == at) {
        String style = line.substring(0, 1);
        underlines.append(underlines.indexOf(style) < 0 ? style : "");
        start = new Block(Kind.HEADING, at, underlines.indexOf(style) + 1, "");
      }
      close();
      return true;
    }
    return false;
  }

  private boolean readRow(String line) {
    if (TABLE_RULE.matcher(line).matches()) {
      inColumns |= line.startsWith("=");
      close();
    } else if (line.startsWith("|") || line.contains(" | ")) {
      add(Kind.ROW, 0, line.replaceAll("^\\||\\|$", ""));
    } else if (inColumns) {
      add(Kind.ROW, 0, line.replaceAll(" {2,}", "|"));
    } else if (line.startsWith("* - ")) {
      var row = new StringBuilder(line.substring("* - ".length()));
      for (int indent = indent(at), first = at; ; at++) {
        if (at + 1 == lines.size() || indent(at + 1) <= indent) {
          close();
          blocks.add(new Block(Kind.ROW, first + 1, 0, row.toString()));
          break;
        }
        String next = lines.get(at + 1).strip();
        row.append(next.startsWith("- ") ? "|" + next.substring(2) : " " + next);
      }
    } else {
      return false;
    }
    return true;
  }

  private void readProse(String line) {
    String text = line;
    Kind kind = Kind.PARAGRAPH;
    Matcher bullet = BULLET.matcher(line);
    if (line.startsWith(".. ")) {
      close();
      text = line.substring(line.indexOf("::") + 2);
    } else if (line.startsWith(">")) {
      kind = Kind.QUOTATION;
      text = line.replaceFirst("^[> ]+", "");
    } else if (bullet.lookingAt()) {
      close();
      kind = Kind.ITEM;
      text = line.substring(bullet.end());
    } else if (FIELD.matcher(line).matches()) {
      close();
    }
    if (open.isEmpty() || (kind == Kind.QUOTATION && start.kind() != kind)) {
      close();
      start = new Block(kind, at + 1, indent(at), "");
    } else {
      open.append('\n');
    }
    open.append(text);
  }

  private void skipThrough(String closer, String restOfLine) {
    boolean closed = restOfLine.contains(closer);
    while (!closed && ++at < lines.size()) {
      closed = lines.get(at).contains(closer);
    }
  }

  private void skipDeeperThan(int indent) {
    while (at + 1 < lines.size() && (lines.get(at + 1).isBlank() || indent(at + 1) > indent)) {
      at++;
    }
  }

  private int indent(int index) {
    String line = lines.get(index);
    return line.startsWith("\t") ? CODE_INDENT : line.length() - line.stripLeading().length();
  }

  private void add(Kind kind, int depth, String text) {
    close();
    start = new Block(kind, at + 1, depth, text);
    blocks.add(start);
  }

  private void close() {
    if (!open.isEmpty()) {
      blocks.add(new Block(start.kind(), start.line(), start.depth(), open.toString()));
      open.setLength(0);
    }
  }
}
