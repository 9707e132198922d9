package warpeval.validate;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.validate.common.Findings;
import warpeval.validate.common.RowClaims;
import warpeval.validate.common.Validation;
import warpeval.validate.own.FigureCheck;
import warpeval.validate.own.JournalCheck;
import warpeval.validate.own.JsonCheck;
import warpeval.validate.own.MarkdownCheck;
import warpeval.validate.own.PageCheck;
import warpeval.validate.own.ShareCheck;
import warpeval.validate.own.SummaryCheck;
import warpeval.validate.read.Code;
import warpeval.validate.read.DirectoryReader;
import warpeval.validate.read.Limits;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.ReportJson;
import warpeval.validate.read.Results;
import warpeval.validate.skill.ArtifactCheck;
import warpeval.validate.skill.DeviceCheck;
import warpeval.validate.skill.NeutralityCheck;
import warpeval.validate.skill.PatchTarget;
import warpeval.validate.skill.PlaceholderCheck;
import warpeval.validate.skill.ProvenanceCheck;
import warpeval.validate.skill.RatioCheck;
import warpeval.validate.skill.StateCheck;
import warpeval.validate.skill.StructureCheck;
import warpeval.validate.skill.TableCheck;
import warpeval.validate.skill.TruthCheck;

/** Checks a {@code warp-evaluation/v1} report directory. It only reads, and only inside it. */
public final class Validator {
  private static final Code REPORT_MISSING = Code.error("report-missing");

  private final boolean admitsTestDouble;

  public Validator() {
    this(false);
  }

  /** Only tests admit the records of the CUDA test double. */
  public Validator(boolean admitsTestDouble) {
    this.admitsTestDouble = admitsTestDouble;
  }

  /** With a {@code repo}, each patch must also apply alone to the report's commit. */
  public Validation validate(Path directory, @Nullable PatchTarget repo) {
    var limits = new Limits();
    DirectoryReader files = DirectoryReader.open(directory, limits);
    var findings = new Findings();
    if (!files.has(ParsedReport.FILE)) {
      findings.add(
          REPORT_MISSING,
          1,
          "The directory holds no %s. Name the directory that holds the report.",
          ParsedReport.FILE);
      return findings.validation();
    }
    ParsedReport report = ParsedReport.parse(files.text(ParsedReport.FILE), limits);
    var results = new Results(files, limits);
    var claims = new RowClaims(report, files, results, limits);
    Optional<ReportJson> reportJson = ReportJson.read(files, results, limits);
    List<RawRecord> tied =
        reportJson.stream()
            .flatMap(own -> own.figures().stream())
            .flatMap(figure -> figure.record().stream())
            .distinct()
            .toList();
    List<String> packages =
        reportJson.stream()
            .flatMap(own -> own.json().path("packages").valueStream())
            .map(JsonNode::asText)
            .toList();
    reportJson.ifPresent(
        own -> {
          new FigureCheck(own, findings).run();
          new MarkdownCheck(report, own, limits, findings).run();
          new PageCheck(files, own, findings).run();
          new JournalCheck(files, results, own, findings).run();
          new ShareCheck(results, findings).run();
        });
    if (reportJson.isEmpty()) {
      new SummaryCheck(report, results, findings).run();
    }
    new StructureCheck(report, findings).run();
    new TableCheck(report, findings).run();
    new PlaceholderCheck(report, findings).run();
    new TruthCheck(claims, findings).run();
    new RatioCheck(claims, limits, findings).run();
    new DeviceCheck(claims, tied, results, admitsTestDouble, findings).run();
    new ProvenanceCheck(report, claims, tied, results, findings).run();
    new JsonCheck(files, results, findings).run();
    new ArtifactCheck(report, files, repo, packages, limits, findings).run();
    new StateCheck(report, findings).run();
    new NeutralityCheck(report, results, limits, findings).run();
    return findings.validation();
  }
}
