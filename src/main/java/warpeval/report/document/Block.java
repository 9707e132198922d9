package warpeval.report.document;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.util.List;
import java.util.stream.Stream;

/** A part of a section. The Markdown, the HTML and report.json all hold the same ones. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Block {
  Stream<Prose> texts();

  record Heading(int level, Prose text) implements Block {
    @Override
    public Stream<Prose> texts() {
      return Stream.of(text);
    }
  }

  /** The role tells a page how to set it. */
  record Paragraph(String role, Prose text) implements Block {
    @Override
    public Stream<Prose> texts() {
      return Stream.of(text);
    }
  }

  record Bullets(List<Prose> items) implements Block {
    @Override
    public Stream<Prose> texts() {
      return items.stream();
    }
  }

  record Table(List<Prose> columns, List<List<Prose>> rows) implements Block {
    public static Table of(String header, Stream<List<Prose>> rows) {
      return new Table(Stream.of(header.split(" \\| ", -1)).map(Prose::of).toList(), rows.toList());
    }

    @Override
    public Stream<Prose> texts() {
      return rows.stream().flatMap(List::stream);
    }
  }

  /** What only the HTML can show. It adds no figure to those of the text. */
  sealed interface Exhibit extends Block permits BarPlot, LinePlot, Patches, Kernels {
    @Override
    default Stream<Prose> texts() {
      return Stream.empty();
    }
  }

  /** The place where these patches can be read. */
  record Patches(List<String> files) implements Exhibit {}

  /** A seam's lines, beside the kernels of some of its patches. */
  record Kernels(String place, List<String> source, List<String> files) implements Exhibit {}
}
