package warpeval.validate;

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

/** Decides which records each row of the tables belongs to. */
final class Claims {
  private static final Pattern CASE_WORD = Pattern.compile("(?i)\\bcases?[ :=]*$");
  private static final Pattern SIZE =
      Pattern.compile("(?<![\\w.])(" + Figure.NUMBER + ")\\b(?! (?:call|step|thread|core|run))");

  /** Two claims and the ratios printed between them. */
  record Comparison(Claim baseline, Claim variant, Rows.Ratios ratios) {}

  /** The census of a report whose source file lists the stages and nothing else. */
  record Census(int line, List<Claim> rows, List<RawRecord> stages) {}

  private final ReportDirectory directory;
  private final Results results;
  private final Set<String> unlinked;
  private final List<Claim> all = new ArrayList<>();
  private final List<Comparison> comparisons = new ArrayList<>();
  private @Nullable Census census;

  Claims(Report report, ReportDirectory directory, Results results) {
    this.directory = directory;
    this.results = results;
    unlinked = new TreeSet<>(directory.filesUnder("results/"));
    for (Section section : report.sections()) {
      if (section.kind() == Section.Kind.SEAM || section.kind() == Section.Kind.CENSUS) {
        unlinked.removeAll(linked(section.texts()));
      }
    }
    report.first(Section.Kind.CENSUS).ifPresent(section -> addCensus(section, report.seams()));
    report.seams().forEach(this::addSeam);
  }

  List<Claim> all() {
    return all;
  }

  List<Comparison> comparisons() {
    return comparisons;
  }

  Optional<Census> census() {
    return Optional.ofNullable(census);
  }

  private void addCensus(Section section, List<Section> seams) {
    Set<String> files = linked(section.texts());
    var rows = new ArrayList<Claim>();
    for (Rows.Stage stage : Rows.stages(section)) {
      // Our own B<n> rows repeat a row of the seam's table, which is checked there.
      if (!(stage.isSeam() && directory.writtenByThisTool())) {
        rows.add(claim(stage.row(), stage.cost(), Claim.Kind.IN_PROJECT, files, Variant.ANY));
      }
    }
    boolean sharedWithSweeps =
        seams.stream().anyMatch(seam -> !Collections.disjoint(files, linked(seam.texts())));
    if (!directory.writtenByThisTool() && !sharedWithSweeps) {
      census = new Census(section.line(), rows, results.in(files));
    }
  }

  private void addSeam(Section seam) {
    Set<String> files = linked(seam.texts());
    if (!directory.writtenByThisTool()) {
      unlinked.stream().filter(file -> !results.in(Set.of(file)).isEmpty()).forEach(files::add);
    }
    Claim first = null;
    for (Rows.Solution row : Rows.solutions(seam)) {
      Claim claim =
          switch (row.role()) {
            case BASELINE ->
                claim(row.row(), row.cost(), Claim.Kind.IN_PROJECT, files, Variant.BASELINE);
            case ROUTE -> claim(row.row(), row.cost(), Claim.Kind.IN_PROJECT, files, Variant.ROUTE);
            case WARP -> claim(row.row(), row.cost(), Claim.Kind.WARP, files, Variant.WARP);
          };
      first = requireNonNullElse(first, claim);
      comparisons.add(new Comparison(first, claim, row.ratios()));
    }
    Variant baseline = directory.writtenByThisTool() ? Variant.IN_PROJECT : Variant.BASELINE;
    for (Rows.Regime row : Rows.regimes(seam)) {
      comparisons.add(
          new Comparison(
              regimeClaim(row, row.baseline(), Claim.Kind.IN_PROJECT, files, baseline),
              regimeClaim(row, row.warp(), Claim.Kind.WARP_REGIME, files, Variant.WARP),
              row.ratios()));
    }
  }

  private Claim claim(
      Block.Row row, Rows.Cost cost, Claim.Kind kind, Set<String> sectionFiles, Variant variant) {
    Set<String> rowFiles = linked(row.cells().stream());
    Set<String> files = results.in(rowFiles).isEmpty() ? sectionFiles : rowFiles;
    List<RawRecord> records = results.in(files);
    Set<String> cases = namedCases(row, records, variant);
    List<RawRecord> candidates =
        records.stream()
            .filter(
                record ->
                    cases.isEmpty()
                        ? variant.includes(record)
                        : cases.contains(record.caseName()) && variant.mayBeNamed(record))
            .toList();
    String owner = cases.isEmpty() ? variant.toString() : variant.named(String.join("`, `", cases));
    boolean opaque = isOpaque(rowFiles.isEmpty() ? sectionFiles : rowFiles);
    return added(new Claim(cost, kind, candidates, owner + where(files), opaque));
  }

  /** A regime's label may give its size, and says whether the process was cold. */
  private Claim regimeClaim(
      Rows.Regime row, Rows.Cost cost, Claim.Kind kind, Set<String> files, Variant variant) {
    Set<String> cases = namedCases(row.row(), results.in(files), variant);
    List<RawRecord> candidates =
        results.in(files).stream()
            .filter(
                record ->
                    variant.includes(record)
                        || (cases.contains(record.caseName()) && variant.mayBeNamed(record)))
            .toList();
    if (!directory.writtenByThisTool()) {
      Set<String> sizes =
          SIZE.matcher(row.row().label())
              .results()
              .map(size -> Figure.number(size.group(1)).toPlainString())
              .collect(Collectors.toSet());
      candidates = Claim.preferring(candidates, record -> sizes.contains(record.text("/size")));
      candidates = row.isCold() ? Claim.preferring(candidates, RawRecord::isCold) : candidates;
    }
    return added(new Claim(cost, kind, candidates, variant + where(files), isOpaque(files)));
  }

  private Claim added(Claim claim) {
    all.add(claim);
    return claim;
  }

  /** Code spans after the word "case", or failing that, those that are the name of a case. */
  private static Set<String> namedCases(Block.Row row, List<RawRecord> records, Variant variant) {
    var announced = new TreeSet<String>();
    var mentioned = new TreeSet<String>();
    for (Text cell : row.cells()) {
      for (Text.Mark code : cell.marked(Text.Style.CODE).toList()) {
        if (CASE_WORD.matcher(cell.plain().substring(0, code.start())).find()) {
          announced.add(code.value());
        } else if (records.stream()
            .anyMatch(r -> r.caseName().equals(code.value()) && variant.mayBeNamed(r))) {
          mentioned.add(code.value());
        }
      }
    }
    return announced.isEmpty() ? mentioned : announced;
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

  private static String where(Set<String> files) {
    return files.isEmpty() ? " in a linked file" : " in " + String.join(", ", files);
  }
}
