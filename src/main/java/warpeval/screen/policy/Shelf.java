package warpeval.screen.policy;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import warpeval.io.TextFiles;
import warpeval.repo.SourceTree;

/** Chooses which of a tree's files are the project's own prose. */
final class Shelf {
  private static final int MAX_DOCUMENTS = 10_000;
  private static final long MAX_DOCUMENT_BYTES = 1 << 20;
  private static final long MAX_TOTAL_BYTES = 32 << 20;
  private static final String UNREADABLE = "skipped: cannot be read";
  private static final Set<String> EXTENSIONS =
      Set.of("md", "markdown", "mdx", "rst", "rest", "txt", "text", "adoc");
  private static final Pattern BARE_NAME =
      Pattern.compile(
          "readme|contributing|polic(?:y|ies)|support|install|hacking|notes|design|architecture"
              + "|deploy(?:ment|ing)?|faq|metadata|pkg-info");
  private static final Pattern NOT_PROSE =
      Pattern.compile(
          "(?:^|/)(?:_?vendor(?:ed)?|third[-_]?party|3rdparty|extern(?:als?)?|node_modules|licenses"
              + "|site-packages|\\.?venv|tests?|testdata|fixtures|_?build|[^/]*\\.egg-info"
              + "|issue_template|_?templates?)/"
              + "|(?:^|/)(?:licen[cs]e|copying|notice|cmakelists|change(?:s|log)|news|whats[-_]?new|release[-_]?notes)(?:\\W|$)|(?:^|/)releases?/[^/]*\\d"
              + "|(?:requirements[^/]*|(?:^|/)requirements/[^/]*|constraints)\\.txt$");

  private Shelf() {}

  /** Shallow documents come first: policy lives near the root, and the limits cut the rest. */
  static List<String> documents(SourceTree tree, Unread unread) {
    List<String> prose =
        tree.paths().stream()
            .filter(Shelf::isProse)
            .sorted(Comparator.comparingLong(path -> path.chars().filter(c -> c == '/').count()))
            .toList();
    var chosen = new ArrayList<String>();
    long total = 0;
    for (String path : prose) {
      try {
        long size = chosen.size() < MAX_DOCUMENTS ? tree.size(path) : 0;
        if (size > MAX_DOCUMENT_BYTES) {
          unread.add(path, "skipped: larger than " + (MAX_DOCUMENT_BYTES >> 20) + " MiB");
        } else if (chosen.size() == MAX_DOCUMENTS || total + size > MAX_TOTAL_BYTES) {
          unread.add(
              path,
              "skipped: past "
                  + MAX_DOCUMENTS
                  + " documents or "
                  + (MAX_TOTAL_BYTES >> 20)
                  + " MiB in all");
        } else {
          total += size;
          chosen.add(path);
        }
      } catch (UncheckedIOException unreadable) {
        unread.add(path, UNREADABLE);
      }
    }
    return chosen;
  }

  /** A document that cannot be read states nothing, which leaves the user to be asked. */
  static Optional<Document> open(SourceTree tree, String path, Unread unread) {
    try {
      String text = TextFiles.decode(tree.read(path));
      return Optional.of(
          new Document(path, text.startsWith("Metadata-Version:") ? withoutHeaders(text) : text));
    } catch (UncheckedIOException unreadable) {
      unread.add(path, UNREADABLE);
      return Optional.empty();
    }
  }

  static boolean same(Document given, Document stored) {
    return given.name().equals(stored.name()) || given.text().equals(stored.text());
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
