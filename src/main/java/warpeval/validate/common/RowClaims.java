package warpeval.validate.common;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import warpeval.validate.page.Link;
import warpeval.validate.page.ParsedBlock;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.page.PrintedNumber;
import warpeval.validate.page.Rows;
import warpeval.validate.page.Text;
import warpeval.validate.read.DirectoryReader;
import warpeval.validate.read.Limits;
import warpeval.validate.read.ParsedReport;
import warpeval.validate.read.RawRecord;
import warpeval.validate.read.Results;
import warpeval.validate.read.Side;

/** Decides which records each row of the tables belongs to. */
public final class RowClaims {
  private static final int MOST_NAMED_FILES = 10;
  private static final Pattern CASE_WORD =
      Pattern.compile("(?i)(?<!(?:worst|best|test|edge)[ -])\\bcases?[ :=]*$");
  private static final Pattern BARE_CASE = Pattern.compile("(?i)\\bcase[ :=]+([\\w-]+)");
  private static final Pattern SIZE =
      Pattern.compile(
          "(?<![\\w.])(" + PrintedNumber.NUMBER + ")\\b(?! (?:call|step|thread|core|run))");

  /** Two claims and the ratios printed between them. */
  public record Comparison(RowClaim baseline, RowClaim route, Rows.Ratios ratios) {}

  /** The census of a report whose source file lists the stages and nothing else. */
  public record Census(int line, List<RowClaim> rows, List<RawRecord> stages) {}

  private final DirectoryReader directory;
  private final Results results;
  private final Limits limits;
  private final Set<String> unlinked;
  private final List<RowClaim> all = new ArrayList<>();
  private final List<Comparison> comparisons = new ArrayList<>();
  private @Nullable Census census;

  public RowClaims(ParsedReport report, DirectoryReader directory, Results results, Limits limits) {
    this.limits = limits;
    this.directory = directory;
    this.results = results;
    unlinked = new TreeSet<>(directory.filesUnder("results/"));
    for (ParsedSection section : report.sections()) {
      if (section.kind() == ParsedSection.Kind.SEAM
          || section.kind() == ParsedSection.Kind.CENSUS) {
        unlinked.removeAll(linked(section.texts()));
      }
    }
    report
        .first(ParsedSection.Kind.CENSUS)
        .ifPresent(section -> addCensus(section, report.seams()));
    report.seams().forEach(this::addSeam);
  }

  public List<RowClaim> all() {
    return all;
  }

  public List<Comparison> comparisons() {
    return comparisons;
  }

  public Optional<Census> census() {
    return Optional.ofNullable(census);
  }

  private void addCensus(ParsedSection section, List<ParsedSection> seams) {
    Set<String> files = linked(section.texts());
    var rows = new ArrayList<RowClaim>();
    for (Rows.Stage stage : Rows.stages(section)) {
      // Our own B<n> rows repeat a row of the seam's table, which is checked there.
      if (!(stage.isSeam() && directory.writtenByThisTool())) {
        rows.add(claim(stage.row(), stage.cost(), Side.ANY, files));
      }
    }
    boolean sharedWithSweeps =
        seams.stream().anyMatch(seam -> !Collections.disjoint(files, linked(seam.texts())));
    if (!directory.writtenByThisTool() && !sharedWithSweeps) {
      census = new Census(section.line(), rows, results.in(files));
    }
  }

  private void addSeam(ParsedSection seam) {
    Set<String> files = linked(seam.texts());
    if (!directory.writtenByThisTool()) {
      results.in(unlinked).forEach(record -> files.add(record.file()));
    }
    RowClaim first = null;
    for (Rows.Solution row : Rows.solutions(seam)) {
      RowClaim claim = claim(row.row(), row.cost(), Side.of(row.role()), files);
      first = requireNonNullElse(first, claim);
      comparisons.add(new Comparison(first, claim, row.ratios()));
    }
    Side baseline = directory.writtenByThisTool() ? Side.IN_PROJECT : Side.BASELINE;
    for (Rows.Regime row : Rows.regimes(seam)) {
      comparisons.add(
          new Comparison(
              claim(row, row.baseline(), baseline, files),
              claim(row, row.warp(), Side.WARP, files),
              row.ratios()));
    }
  }

  private RowClaim claim(ParsedBlock.Row row, Rows.Cost cost, Side route, Set<String> files) {
    return added(
        new RowClaim(cost, route, false, sources(row, route, files, announcedCases(row)), limits));
  }

  /** A regime's row serves two routes, so a case that it announces may be the other one's. */
  private RowClaim claim(Rows.Regime row, Rows.Cost cost, Side route, Set<String> files) {
    return added(
        new RowClaim(
            cost, route, true, inRegime(row, sources(row.row(), route, files, Set.of())), limits));
  }

  private RowClaim.Sources sources(
      ParsedBlock.Row row, Side route, Set<String> sectionFiles, Set<String> announced) {
    Set<String> rowFiles = linked(row.cells().stream());
    boolean opaque = isOpaque(rowFiles.isEmpty() ? sectionFiles : rowFiles);
    Set<String> files = results.in(rowFiles).isEmpty() ? sectionFiles : rowFiles;
    List<RawRecord> records = results.in(files).stream().filter(route::mayBeNamed).toList();

    // In our own rows a code span may be any name, and report.json gives the cases.
    boolean tied = directory.writtenByThisTool();
    Set<String> cases = announced.isEmpty() && !tied ? mentionedCases(row, records) : announced;
    List<RawRecord> candidates =
        records.stream()
            .filter(r -> cases.isEmpty() ? route.includes(r) : cases.contains(r.caseName()))
            .toList();
    String owner = cases.isEmpty() ? route.toString() : route.named(String.join("`, `", cases));
    return new RowClaim.Sources(candidates, owner + where(records, files), opaque);
  }

  /** The label of a regime may give its size, and says whether the process was cold. */
  private RowClaim.Sources inRegime(Rows.Regime row, RowClaim.Sources sources) {
    if (directory.writtenByThisTool()) {
      return sources;
    }
    boolean cold = row.isCold();
    Set<String> sizes =
        SIZE.matcher(row.row().label())
            .results()
            .map(size -> PrintedNumber.number(size.group(1)).toPlainString())
            .collect(Collectors.toSet());
    return sources
        .narrowedTo(record -> cold && record.isCold())
        .narrowedTo(record -> sizes.contains(record.text("/size")));
  }

  private RowClaim added(RowClaim claim) {
    all.add(claim);
    return claim;
  }

  /** The code spans that follow the word "case". */
  private static Set<String> announcedCases(ParsedBlock.Row row) {
    var cases = new TreeSet<String>();
    for (Text cell : row.cells()) {
      cell.marked(Text.Style.CODE)
          .filter(code -> CASE_WORD.matcher(cell.plain().substring(0, code.start())).find())
          .forEach(code -> cases.add(code.value()));
    }
    return cases;
  }

  /** The recorded cases that stand in a code span, or bare after the word "case". */
  private static Set<String> mentionedCases(ParsedBlock.Row row, List<RawRecord> records) {
    var names = new TreeSet<String>();
    for (Text cell : row.cells()) {
      cell.marked(Text.Style.CODE).forEach(code -> names.add(code.value()));
      BARE_CASE.matcher(cell.plain()).results().forEach(found -> names.add(found.group(1)));
    }
    names.retainAll(records.stream().map(RawRecord::caseName).collect(Collectors.toSet()));
    return names;
  }

  /** The files hold something, but no record. Our own reports have no such excuse. */
  private boolean isOpaque(Set<String> files) {
    return !directory.writtenByThisTool()
        && results.in(files).isEmpty()
        && files.stream().anyMatch(file -> directory.size(file) > "\r\n".length());
  }

  private Set<String> linked(Stream<Text> texts) {
    return texts
        .flatMap(Link::in)
        .filter(Link::isResult)
        .flatMap(link -> directory.filesOf(link).stream())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static String where(List<RawRecord> records, Set<String> linked) {
    List<String> files =
        records.isEmpty()
            ? List.copyOf(linked)
            : records.stream().map(RawRecord::file).distinct().toList();
    return files.isEmpty()
        ? " in a linked file"
        : " in "
            + String.join(", ", files.subList(0, Math.min(files.size(), MOST_NAMED_FILES)))
            + (files.size() > MOST_NAMED_FILES ? " and more" : "");
  }
}
