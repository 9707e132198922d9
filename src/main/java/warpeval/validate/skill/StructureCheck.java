package warpeval.validate.skill;

import static java.util.stream.Collectors.joining;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.validate.common.Findings;
import warpeval.validate.common.StateLine;
import warpeval.validate.page.CellGrammar;
import warpeval.validate.page.Field;
import warpeval.validate.page.Label;
import warpeval.validate.page.Link;
import warpeval.validate.page.ParsedBlock;
import warpeval.validate.page.ParsedSection;
import warpeval.validate.page.Rows;
import warpeval.validate.page.Text;
import warpeval.validate.read.Code;
import warpeval.validate.read.ParsedReport;

/** The sections and fields of the format are there, once, and in order. */
public record StructureCheck(ParsedReport report, Findings findings) {
  private static final Code SCHEMA_LINE = Code.error("schema-line");
  private static final Code TITLE = Code.error("title");
  private static final Code FIELD_MISSING = Code.error("field-missing");
  private static final Code FIELD_INVALID = Code.error("field-invalid");
  private static final Code FIELD_ORDER = Code.error("field-order");
  private static final Code SUMMARY_MISSING = Code.error("summary-missing");
  private static final Code SUMMARY_LENGTH = Code.warning("summary-length");
  private static final Code SECTION_MISSING = Code.error("section-missing");
  private static final Code SECTION_REPEATED = Code.error("section-repeated");
  private static final Code SECTION_ORDER = Code.error("section-order");
  private static final Code SEAM_HEADING = Code.error("seam-heading");
  private static final Code ENVIRONMENT_GAP = Code.warning("environment-gap");

  private static final String SCHEMA = "warp-evaluation/v1";
  private static final Pattern SEAM_FORM =
      Pattern.compile("(?i)B\\d+ ?" + Text.DASH + " ?\\S(?>.*?\\()(?>.*?\\S:\\d)(?>.*?\\)).*");
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern SENTENCE_END = Pattern.compile("[.!?][\"”)]?(\\s+(?!\\p{Ll})|$)");
  private static final List<String> ENVIRONMENT_TOPICS =
      List.of("device", "driver", "core", "thread", "cache", "sync", "lock");

  public void run() {
    schemaLine();
    title();
    opening();
    StateLine.of(report).ifPresent(this::summary);
    sectionOrder();
    report.seams().forEach(this::seam);
    required(ParsedSection.Kind.CENSUS);
    correctness();
    required(ParsedSection.Kind.CAVEATS)
        .ifPresent(caveats -> fields(caveats, EnumSet.range(Label.PROVENANCE, Label.DISCARDED)));
    required(ParsedSection.Kind.ENVIRONMENT).ifPresent(this::environment);
  }

  private void schemaLine() {
    List<Field> lines = report.sections().stream().flatMap(s -> s.fields(Label.SCHEMA)).toList();
    int firstLine =
        report.opening().blocks().stream().mapToInt(ParsedBlock::line).findFirst().orElse(1);
    if (lines.isEmpty()
        || lines.get(0).line() != firstLine
        || !lines.get(0).value().words().equals(SCHEMA)) {
      findings.add(
          SCHEMA_LINE,
          1,
          "The first line does not declare the format. Write **Report schema:** `%s`.",
          SCHEMA);
    }
    for (Field repeat : lines.stream().skip(1).toList()) {
      findings.add(SCHEMA_LINE, repeat.line(), "The schema line is repeated. Remove it here.");
    }
  }

  private void opening() {
    ParsedSection opening = report.opening();
    int previous = report.title().map(ParsedBlock::line).orElse(1);
    Set<Label> labels = EnumSet.range(Label.COMMIT, Label.STATE);
    fields(opening, labels);
    for (Field field : labels.stream().flatMap(label -> opening.field(label).stream()).toList()) {
      if (field.line() < previous) {
        findings.add(
            FIELD_ORDER,
            field.line(),
            "**%s** comes too early. Order the opening: title, Commit, Date, Status,"
                + " Authorization, Evaluation state.",
            field.label());
      }
      previous = field.line();
      if (field.label() == Label.COMMIT && report.commit().isEmpty()) {
        invalid(field, "the commit's hash, of 7 to 64 hexadecimal digits");
      } else if (field.label() == Label.DATE && !startsWithDate(field.value().words())) {
        invalid(field, "a real date as YYYY-MM-DD");
      }
    }
    opening.fields(Label.STATE).skip(1).forEach(repeat -> invalid(repeat, "the state only once"));
  }

  private void title() {
    if (report.title().isEmpty()) {
      findings.add(
          TITLE,
          1,
          "The title is missing or malformed. Write `# <project> Warp evaluation evidence —"
              + " <subsystem>` below the schema line.");
    }
  }

  private void summary(StateLine state) {
    Stream<String> below =
        report.opening().blocks().stream()
            .filter(block -> !(block instanceof ParsedBlock.Table))
            .flatMap(ParsedBlock::texts)
            .filter(text -> text.line() > state.line())
            .map(Text::prose);
    long sentences =
        Stream.concat(Stream.of(state.rest()), below)
            .flatMap(SENTENCE_END::splitAsStream)
            .filter(sentence -> !sentence.isBlank())
            .count();
    if (sentences < 2 || sentences > 5) {
      findings.add(
          sentences == 0 ? SUMMARY_MISSING : SUMMARY_LENGTH,
          state.line(),
          "The summary has %d sentence(s). Below the state, say in two to five what was measured,"
              + " the largest differences and the gaps.",
          sentences);
    }
  }

  private void sectionOrder() {
    var seen = new HashSet<String>();
    ParsedSection previous = report.opening();
    for (ParsedSection section : report.sections()) {
      if (section.kind() == ParsedSection.Kind.OTHER) {
        continue;
      }
      if (!seen.add(section.name())) {
        findings.add(
            SECTION_REPEATED,
            section.line(),
            "This is a second section `%s`. Merge the two.",
            section.name());
      } else if (section.kind().compareTo(previous.kind()) < 0) {
        findings.add(
            SECTION_ORDER,
            section.line(),
            "`%s` comes after `%s`. Move it above that section.",
            section.name(),
            previous.name());
      }
      previous = section;
    }
  }

  private void seam(ParsedSection seam) {
    if (!SEAM_FORM.matcher(seam.heading().words()).matches()) {
      findings.add(
          SEAM_HEADING,
          seam.line(),
          "The heading lacks the seam's name or place. Write ## %s — <name> (`path:line`).",
          seam.name());
    }
    fields(seam, EnumSet.of(Label.CAUSE, Label.WORKLOAD));
  }

  private void correctness() {
    Optional<ParsedSection> section =
        report.seams().stream().anyMatch(StructureCheck::ranPrototype)
            ? required(ParsedSection.Kind.CORRECTNESS)
            : report.first(ParsedSection.Kind.CORRECTNESS);
    section.ifPresent(found -> fields(found, EnumSet.range(Label.ORACLE, Label.BOTH_SIDES)));
    section.stream()
        .flatMap(found -> found.fields(Label.BOTH_SIDES))
        .filter(field -> !field.isEmpty() && !CellGrammar.isMissing(field.value()))
        .filter(field -> BothSides.read(field.value().words()).isEmpty())
        .forEach(field -> invalid(field, "two counts: N outputs corrected, N outputs regressed"));
  }

  private static boolean ranPrototype(ParsedSection seam) {
    return Rows.solutions(seam, Rows.Role.WARP).stream().anyMatch(row -> row.cost().hasFigures())
        || Rows.regimes(seam).stream().anyMatch(row -> row.warp().hasFigures());
  }

  private void environment(ParsedSection section) {
    if (section.texts().flatMap(Link::in).noneMatch(l -> l.path().equals("benchmarks/README.md"))) {
      findings.add(
          FIELD_MISSING,
          section.line(),
          "Nothing here points to the commands. Link `benchmarks/README.md`.");
    }
    String words = section.texts().map(Text::words).collect(joining(" ")).toLowerCase(Locale.ROOT);
    List<String> absent =
        ENVIRONMENT_TOPICS.stream().filter(topic -> !words.contains(topic)).toList();
    if (!absent.isEmpty()) {
      findings.add(
          ENVIRONMENT_GAP,
          section.line(),
          "The section does not seem to mention: %s. State each, or say that it is not available.",
          String.join(", ", absent));
    }
  }

  private Optional<ParsedSection> required(ParsedSection.Kind kind) {
    Optional<ParsedSection> section = report.first(kind);
    if (section.isEmpty()) {
      findings.add(SECTION_MISSING, 1, "There is no section `## %s`. Add it.", kind);
    }
    return section;
  }

  private void fields(ParsedSection section, Set<Label> labels) {
    for (Label label : labels) {
      Optional<Field> field = section.field(label);
      if (field.isEmpty() || field.get().isEmpty()) {
        findings.add(
            FIELD_MISSING,
            field.map(Field::line).orElse(section.line()),
            "**%s** is missing or empty in %s. Write the label and the fact.",
            label,
            section.name());
      }
    }
  }

  private void invalid(Field field, String wanted) {
    findings.add(
        FIELD_INVALID, field.line(), "**%s** is malformed. Give %s.", field.label(), wanted);
  }

  private static boolean startsWithDate(String text) {
    Matcher date = DATE.matcher(text);
    try {
      return date.lookingAt() && LocalDate.parse(date.group()).getYear() > 0;
    } catch (DateTimeParseException noSuchDay) {
      return false;
    }
  }
}
