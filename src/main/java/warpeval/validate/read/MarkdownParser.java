package warpeval.validate.read;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import warpeval.validate.page.ParsedBlock;
import warpeval.validate.page.Text;

/** Flattens CommonMark with tables into blocks that know their lines. */
final class MarkdownParser {
  private static final Parser PARSER =
      Parser.builder()
          .extensions(List.of(TablesExtension.create()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .maxOpenBlockParsers(Limits.MARKDOWN_NESTING)
          .maxInlineNesting(Limits.MARKDOWN_NESTING)
          .build();

  // The parser forgets which characters were escaped, but an escaped "<" opens no placeholder and
  // an escaped quote ends no quotation. Private-use characters carry them through.
  private static final Pattern ESCAPE = Pattern.compile("\\\\.|&lt;|&quot;");
  private static final char ESCAPED_ANGLE = '\uE000';
  private static final char ESCAPED_QUOTE = '\uE001';

  private MarkdownParser() {}

  static List<ParsedBlock> parse(String source) {
    requireSmall(source);
    String marked = ESCAPE.matcher(source).replaceAll(escape -> standIn(escape.group()));
    var blocks = new ArrayList<ParsedBlock>();
    collect(PARSER.parse(marked), false, blocks);
    return blocks;
  }

  /** The parser fills each row of a table to the header's width, so a short text can be huge. */
  private static void requireSmall(String source) {
    long cells = 0;
    long width = 0;
    long run = 0;
    for (String line : source.lines().toList()) {
      boolean blank = line.chars().allMatch(next -> next == ' ' || next == '\t');
      width = blank ? 0 : Math.max(width, 1 + line.chars().filter(next -> next == '|').count());
      run = blank ? 0 : run + line.length() + 1;
      cells += width;
      Limits.require(cells, Limits.LINES_AND_CELLS, ParsedReport.FILE, "lines and table cells");
      Limits.require(
          run,
          Limits.CHARACTERS_WITHOUT_A_BLANK_LINE,
          ParsedReport.FILE,
          "characters without a blank line");
    }
  }

  private static String standIn(String escape) {
    return switch (escape) {
      case "\\<", "&lt;" -> String.valueOf(ESCAPED_ANGLE);
      case "\\\"", "&quot;" -> String.valueOf(ESCAPED_QUOTE);
      default -> Matcher.quoteReplacement(escape);
    };
  }

  private static void collect(Node node, boolean quoted, List<ParsedBlock> blocks) {
    if (node instanceof Heading heading) {
      blocks.add(new ParsedBlock.Heading(heading.getLevel(), text(node, line(node))));
    } else if (node instanceof Paragraph || node instanceof HtmlBlock) {
      blocks.add(new ParsedBlock.Paragraph(text(node, line(node)), quoted));
    } else if (node instanceof TableBlock) {
      List<ParsedBlock.Row> rows =
          children(node).flatMap(MarkdownParser::children).map(MarkdownParser::row).toList();
      blocks.add(new ParsedBlock.Table(rows.get(0), rows.subList(1, rows.size())));
    } else {
      children(node).forEach(child -> collect(child, quoted || node instanceof BlockQuote, blocks));
    }
  }

  private static ParsedBlock.Row row(Node row) {
    int line = line(row);
    return new ParsedBlock.Row(line, children(row).map(cell -> text(cell, line)).toList());
  }

  private static Text text(Node node, int line) {
    var inline = new Inline();
    inline.append(node);
    return new Text(line, inline.plain.toString(), inline.prose.toString(), inline.marks);
  }

  private static int line(Node node) {
    return node.getSourceSpans().isEmpty() ? 1 : node.getSourceSpans().get(0).getLineIndex() + 1;
  }

  private static Stream<Node> children(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext);
  }

  private static final class Inline {
    final StringBuilder plain = new StringBuilder();
    final StringBuilder prose = new StringBuilder();
    final List<Text.Mark> marks = new ArrayList<>();

    void append(Node node) {
      int start = plain.length();
      children(node).forEach(this::append);
      if (node instanceof org.commonmark.node.Text text) {
        write(text.getLiteral(), false);
      } else if (node instanceof HtmlInline html) {
        write(html.getLiteral(), false);
      } else if (node instanceof HtmlBlock html) {
        write(html.getLiteral(), false);
      } else if (node instanceof SoftLineBreak || node instanceof HardLineBreak) {
        write("\n", false);
      } else if (node instanceof org.commonmark.node.Code code) {
        write(code.getLiteral(), true);
        mark(Text.Style.CODE, start, plain.substring(start));
      } else if (node instanceof StrongEmphasis) {
        mark(Text.Style.STRONG, start, plain.substring(start));
      } else if (node instanceof org.commonmark.node.Link link) {
        mark(Text.Style.LINK, start, link.getDestination());
      } else if (node instanceof Image image) {
        mark(Text.Style.LINK, start, image.getDestination());
      }
    }

    private void write(String literal, boolean code) {
      plain.append(literal.replace(ESCAPED_ANGLE, '<').replace(ESCAPED_QUOTE, '"'));
      prose.append(
          code
              ? String.valueOf(Text.MASK).repeat(literal.length())
              : literal.replace(ESCAPED_ANGLE, Text.MASK).replace(ESCAPED_QUOTE, Text.MASK));
    }

    private void mark(Text.Style style, int start, String value) {
      marks.add(new Text.Mark(style, start, plain.length(), value));
    }
  }
}
