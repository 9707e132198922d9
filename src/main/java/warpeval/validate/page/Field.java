package warpeval.validate.page;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** A label and what follows it, up to the next label or the end of the paragraph. */
public record Field(Label label, int line, Text value) {
  /** The fields of these blocks, in order. A label alone on its line takes the next paragraph. */
  static List<Field> in(List<ParsedBlock> blocks) {
    var fields = new ArrayList<Field>();
    for (int i = 0; i < blocks.size(); i++) {
      if (blocks.get(i) instanceof ParsedBlock.Paragraph paragraph) {
        fields.addAll(in(paragraph.text()));
        if (endsEmpty(fields, paragraph)
            && i + 1 < blocks.size()
            && blocks.get(i + 1) instanceof ParsedBlock.Paragraph next
            && in(next.text()).isEmpty()) {
          Field empty = fields.remove(fields.size() - 1);
          fields.add(new Field(empty.label(), empty.line(), next.text()));
        }
      }
    }
    return fields;
  }

  public boolean isEmpty() {
    return value.plain().codePoints().noneMatch(Character::isLetterOrDigit);
  }

  private static boolean endsEmpty(List<Field> fields, ParsedBlock.Paragraph paragraph) {
    if (fields.isEmpty()) {
      return false;
    }
    Field last = fields.get(fields.size() - 1);
    return last.isEmpty() && last.line() >= paragraph.line();
  }

  private static List<Field> in(Text text) {
    List<Label.Position> labels =
        Arrays.stream(Label.values())
            .flatMap(label -> label.positionsIn(text))
            .sorted(Comparator.comparingInt(Label.Position::start))
            .toList();
    var fields = new ArrayList<Field>();
    for (int i = 0; i < labels.size(); i++) {
      Label.Position here = labels.get(i);
      int end = i + 1 < labels.size() ? labels.get(i + 1).start() : text.plain().length();
      Text value = text.slice(Math.min(here.end(), end), end);
      fields.add(new Field(here.label(), text.lineAt(here.start()), value));
    }
    return fields;
  }
}
