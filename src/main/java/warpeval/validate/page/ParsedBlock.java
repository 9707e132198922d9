package warpeval.validate.page;

import java.util.List;
import java.util.stream.Stream;

/** The parts of a Markdown file that carry meaning here. Code blocks carry none. */
public sealed interface ParsedBlock {
  int line();

  Stream<Text> texts();

  record Heading(int level, Text text) implements ParsedBlock {
    @Override
    public int line() {
      return text.line();
    }

    @Override
    public Stream<Text> texts() {
      return Stream.of(text);
    }
  }

  /** A paragraph at any depth of lists and block quotes, or a block of raw HTML. */
  record Paragraph(Text text, boolean quoted) implements ParsedBlock {
    @Override
    public int line() {
      return text.line();
    }

    @Override
    public Stream<Text> texts() {
      return Stream.of(text);
    }
  }

  /** Every row has as many cells as the header. */
  record Table(Row header, List<Row> rows) implements ParsedBlock {
    @Override
    public int line() {
      return header.line();
    }

    @Override
    public Stream<Text> texts() {
      return Stream.concat(Stream.of(header), rows.stream()).flatMap(row -> row.cells().stream());
    }
  }

  record Row(int line, List<Text> cells) {
    public Text cell(int column) {
      return cells.get(column);
    }

    public String label() {
      return cell(0).words();
    }
  }
}
