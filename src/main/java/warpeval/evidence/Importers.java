package warpeval.evidence;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import warpeval.evidence.candle.CandleImporter;
import warpeval.evidence.hand.HandWrittenJsonImporter;
import warpeval.evidence.hand.HandWrittenTableImporter;
import warpeval.evidence.input.Input;
import warpeval.evidence.nsight.NsightImporter;
import warpeval.evidence.packet.Importer;
import warpeval.evidence.pypto.PyPtoImporter;
import warpeval.evidence.python.CProfileImporter;
import warpeval.evidence.python.CollapsedStacksImporter;
import warpeval.evidence.python.PstatsTextImporter;
import warpeval.evidence.python.SpeedscopeImporter;
import warpeval.evidence.pytorch.PyTorchImporter;
import warpeval.io.UserError;

/** Every format that can be read. */
final class Importers {
  /** The first that recognises a file reads it, so the loosest formats come last. */
  static final List<Importer> ALL =
      List.of(
          new CProfileImporter(),
          new PyTorchImporter(),
          new CandleImporter(),
          new SpeedscopeImporter(),
          new PyPtoImporter(),
          new HandWrittenJsonImporter(),
          new PstatsTextImporter(),
          new NsightImporter(),
          new HandWrittenTableImporter(),
          new CollapsedStacksImporter());

  /** By their first bytes: files that people mistake for one of these, and what to do. */
  private static final Map<String, String> NEEDS_EXPORT =
      Map.of(
          "NVIDIA Tegra Profiler",
          "is Nsight's own recording. Give the output of `nsys stats` on it.",
          "SQLite format 3",
          "is an SQLite database. If it is Nsight's, give the output of `nsys stats` on it.",
          "```",
          "is wrapped in a Markdown fence. Remove the lines of backticks.",
          "PK\3\4",
          "is a zip archive or a workbook. Unpack it, or save the sheet as CSV.");

  private Importers() {}

  static Importer of(Input input) {
    for (Importer importer : ALL) {
      if (importer.recognises(input)) {
        return importer;
      }
    }
    UserError broken = input.outline().fault();
    if (broken != null && input.opening().stripLeading().startsWith("{")) {
      throw broken;
    }
    String problem =
        NEEDS_EXPORT.entrySet().stream()
            .filter(known -> input.magic().startsWith(known.getKey()))
            .map(Map.Entry::getValue)
            .findFirst()
            .orElse(input.opening().isBlank() ? "is empty." : "is in no known format.");
    throw input.error(
        problem
            + " The known formats, each also in gzip, are: "
            + ALL.stream().map(Importer::title).collect(joining("; "))
            + ".");
  }
}
