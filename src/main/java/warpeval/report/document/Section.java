package warpeval.report.document;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Claim;

/**
 * A second-level heading and all below it.
 *
 * @param title empty for the opening lines
 */
public record Section(String id, Prose title, List<Block> blocks) {
  public Stream<String> files() {
    return blocks.stream().flatMap(Block::texts).flatMap(Prose::files).distinct();
  }

  public Section withoutExhibits() {
    return new Section(
        id, title, blocks.stream().filter(block -> !(block instanceof Block.Exhibit)).toList());
  }

  /** Gathers a section. It leaves out what is empty, and a heading with nothing below it. */
  public static final class Builder {
    private final List<Block> blocks = new ArrayList<>();
    private Block.@Nullable Heading pending;

    void heading(Prose text) {
      pending = new Block.Heading(3, text);
    }

    public void heading(String text) {
      heading(Prose.of("{}", text));
    }

    public void add(Block block) {
      if (pending != null) {
        blocks.add(pending);
        pending = null;
      }
      blocks.add(block);
    }

    public void paragraph(Prose text) {
      add(new Block.Paragraph("text", text));
    }

    /** Says how to read the table that follows, and what kind of statement its figures are. */
    public void caption(String pattern, Object... fillings) {
      add(
          new Block.Paragraph(
              "caption",
              Prose.of("{} {}", Prose.label(Claim.Label.MEASURED), Prose.of(pattern, fillings))));
    }

    public void bullet(Prose item) {
      if (pending == null
          && !blocks.isEmpty()
          && blocks.get(blocks.size() - 1) instanceof Block.Bullets list) {
        blocks.set(
            blocks.size() - 1,
            new Block.Bullets(Stream.concat(list.texts(), Stream.of(item)).toList()));
      } else {
        add(new Block.Bullets(List.of(item)));
      }
    }

    /** Ends the section with what its marks mean, and the files that its figures come from. */
    public void sources() {
      pending = null;
      if (blocks.stream().flatMap(Block::texts).anyMatch(Prose::isContended)) {
        caption("{} Contended: taken while something else used the GPU.", Prose.CONTENDED);
      }
      Prose files =
          Prose.join(
              ", ",
              build("", Prose.EMPTY)
                  .files()
                  .filter(file -> file.endsWith(".jsonl") && !file.equals(ReportFiles.JOURNAL))
                  .map(Prose::file));
      if (!files.isEmpty()) {
        add(new Block.Paragraph("sources", Prose.of("Records: {}.", files)));
      }
    }

    public Section build(String id, Prose title) {
      return new Section(id, title, List.copyOf(blocks));
    }
  }
}
