package warpeval.screen.policy;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.TextFiles;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;

/** Chooses which of a tree's files are the project's own prose, and notes what it cannot read. */
final class DocumentFinder {
  private static final int MAX_DOCUMENTS = 10_000;
  private static final int MAX_DOCUMENT_BYTES = 1 << 20;
  private static final long MAX_TOTAL_BYTES = 32 << 20;
  private static final String READ_IN_PART = "only its first MiB was read";
  private static final Set<String> EXTENSIONS =
      Set.of("md", "markdown", "mdx", "rst", "rest", "txt", "text", "adoc");
  private static final Pattern BARE_NAME =
      Pattern.compile(
          "readme|contributing|polic(?:y|ies)|support|install|hacking|notes|design|architecture"
              + "|deploy(?:ment|ing)?|faq|metadata|pkg-info");
  private static final Pattern NOT_PROSE =
      Pattern.compile(
          "(?:^|/)(?:_?vendor(?:ed)?|third[-_]?party|3rdparty|extern(?:als?)?|node_modules|licenses"
              + "|site-packages|\\.?venv|tests?|testdata|fixtures|_?build|[^/]*\\.egg-info|skills)/"
              + "|(?<![a-z])templates?(?:/|\\.\\w+$)|(?:^|/)warp-evaluation-report"
              + "|(?:^|/)(?:licen[cs]e|copying|notice|cmakelists|change(?:s|log)|history|news|whats[-_]?new|release[-_"
              + " ]?notes)(?:\\W|$)|(?:^|/)releases?/[^/]*\\d"
              + "|(?:requirements[^/]*|(?:^|/)requirements/[^/]*|constraints)\\.txt$");
  private static final Pattern GATE = Pattern.compile("\\bGate [A-F]\\b");

  private final SourceTree tree;
  private final Map<String, List<String>> unreadByReason = new LinkedHashMap<>();
  private int count;
  private long bytes;

  DocumentFinder(SourceTree tree) {
    this.tree = tree;
  }

  /** Shallow documents come first: policy lives near the root, and the limits cut the rest. */
  Stream<Document> documents(List<Document> given) {
    return tree.paths().stream()
        .filter(DocumentFinder::isProse)
        .sorted(Comparator.comparingLong(path -> path.chars().filter(c -> c == '/').count()))
        .flatMap(this::open)
        .filter(own -> given.stream().noneMatch(other -> other.text().equals(own.text())))
        .filter(own -> !describesTheGates(own.text()));
  }

  Document startOf(Document given) {
    if (given.text().length() <= MAX_DOCUMENT_BYTES) {
      return given;
    }
    skip(given.name(), READ_IN_PART);
    return new Document(given.name(), given.text().substring(0, MAX_DOCUMENT_BYTES));
  }

  /** Whether the rest of one of the user's documents could take back its start. */
  boolean cutShort() {
    return unreadByReason.containsKey(READ_IN_PART);
  }

  /** A folder of data can hold thousands of text files, so each reason names only the first. */
  List<Source> unread() {
    List<Source> summary = new ArrayList<>();
    unreadByReason.forEach(
        (reason, names) ->
            summary.add(
                new Source(
                    names.get(0),
                    reason
                        + (names.size() == 1 ? "" : "; so too " + (names.size() - 1) + " more"))));
    return summary;
  }

  private Stream<Document> open(String path) {
    try {
      long size = count < MAX_DOCUMENTS ? tree.size(path) : 0;
      if (size > MAX_DOCUMENT_BYTES) {
        return skip(path, "larger than " + (MAX_DOCUMENT_BYTES >> 20) + " MiB");
      }
      if (count == MAX_DOCUMENTS || bytes + size > MAX_TOTAL_BYTES) {
        return skip(
            path,
            "past %d documents or %d MiB in all".formatted(MAX_DOCUMENTS, MAX_TOTAL_BYTES >> 20));
      }
      count++;
      bytes += size;
      String text = TextFiles.decode(tree.read(path));
      return Stream.of(
          new Document(path, text.startsWith("Metadata-Version:") ? withoutHeaders(text) : text));
    } catch (UncheckedIOException unreadable) {
      return skip(path, "cannot be read");
    }
  }

  private Stream<Document> skip(String name, String reason) {
    unreadByReason.computeIfAbsent(reason, first -> new ArrayList<>()).add(name);
    return Stream.empty();
  }

  /** A manual or a report of this kind of evaluation states every policy, and has none. */
  private static boolean describesTheGates(String text) {
    return text.contains("Warp")
        && GATE.matcher(text).results().map(MatchResult::group).distinct().count() > 1;
  }

  /** Blanks the fields before a package's description, so that its lines keep their numbers. */
  private static String withoutHeaders(String metadata) {
    int body = Math.max(0, metadata.indexOf("\n\n"));
    return body == 0
        ? ""
        : "\n".repeat((int) metadata.substring(0, body).lines().count() - 1)
            + metadata.substring(body);
  }

  private static boolean isProse(String path) {
    String name = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    int dot = name.lastIndexOf('.');
    return (dot < 0
            ? BARE_NAME.matcher(name).matches()
            : EXTENSIONS.contains(name.substring(dot + 1)))
        && !NOT_PROSE.matcher(path.toLowerCase(Locale.ROOT)).find();
  }
}
