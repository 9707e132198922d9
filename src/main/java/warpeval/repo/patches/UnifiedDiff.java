package warpeval.repo.patches;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.eclipse.jgit.util.QuotedString;
import org.jspecify.annotations.Nullable;

/**
 * One file's part of a unified diff. JGit's reader wants git's own headers, exact line ends and
 * untrimmed context, and a patch that has passed through an editor or a mail has none of them.
 *
 * @param from the old name as written, or null for a new file
 * @param to the new name as written, or null for a deleted one
 * @param byGit whether the names start at a repository's root
 */
record UnifiedDiff(@Nullable String from, @Nullable String to, boolean byGit, List<Hunk> hunks) {
  private static final int CONTEXT = 3;
  private static final Pattern HUNK =
      Pattern.compile(
          "@@ -(\\d{1,9})(?:,(\\d{1,9}))? \\+\\d+(?:,(\\d{1,9}))? @@.*", Pattern.DOTALL);
  private static final Pattern EMPTY_FILE = Pattern.compile("diff --git \\S+ (\\S+)");
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "(new file mode|new mode|old mode|index \\S+) 1[26]0000",
              "it makes or changes a link, which may lead outside the copy",
          "(deleted file mode|rename from|copy from) .*",
              "it deletes, renames or copies a file. Leave today's files where they are",
          "GIT binary patch|Binary files (?!.*__pycache__).* differ",
              "it changes a binary file. Hand in source, with --build if needed",
          "Only in (?!.*(: \\.|__pycache__|\\.egg-info)).*: .*",
              "it names a file without its content. Make it with diff -ruN");

  /** {@code lines} start with a space, - or +. {@code start} counts old lines from 0. */
  record Hunk(int start, List<String> lines, boolean endsBare) {
    List<String> old() {
      return lines.stream()
          .filter(line -> !line.startsWith("+"))
          .map(line -> line.substring(1))
          .toList();
    }
  }

  /** The text has LF line ends. Whatever stands around the files' parts is passed over. */
  static List<UnifiedDiff> parse(String text) {
    List<String> lines = List.of(text.replaceFirst("\n\\z", "").split("\n", -1));
    List<UnifiedDiff> files = new ArrayList<>();
    boolean byGit = false;
    int at = 0;
    while (at < lines.size()) {
      String line = lines.get(at++);
      UNSUPPORTED.forEach(
          (header, why) -> {
            if (line.matches(header)) {
              throw new Patches.Rejected(why + " (\"" + line + "\")");
            }
          });
      byGit |= line.startsWith("diff --git ");
      Matcher git = EMPTY_FILE.matcher(line);
      if (git.matches() && addsEmptyFile(lines.subList(at, lines.size()))) {
        files.add(new UnifiedDiff(null, git.group(1), true, new ArrayList<>()));
      } else if (line.startsWith("--- ") && at < lines.size() && lines.get(at).startsWith("+++ ")) {
        files.add(new UnifiedDiff(name(line), name(lines.get(at++)), byGit, new ArrayList<>()));
      } else if (line.startsWith("@@ ") && !files.isEmpty()) {
        at = readHunk(lines, at, files.get(files.size() - 1).hunks());
      }
    }
    return files;
  }

  private static boolean addsEmptyFile(List<String> rest) {
    return !rest.isEmpty()
        && rest.get(0).startsWith("new file mode 100")
        && rest.stream()
            .limit(3)
            .takeWhile(line -> !line.startsWith("diff "))
            .noneMatch(line -> line.startsWith("--- "));
  }

  /** Reads the hunk whose header is just before {@code first}; returns where it ends. */
  private static int readHunk(List<String> all, int first, List<Hunk> into) {
    Matcher header = HUNK.matcher(all.get(first - 1));
    String damaged =
        "the hunk at its line " + first + " is cut off or miscounted. Make the diff again";
    if (!header.matches()) {
      throw new Patches.Rejected(damaged);
    }
    int old = Integer.parseInt(requireNonNullElse(header.group(2), "1"));
    int added = Integer.parseInt(requireNonNullElse(header.group(3), "1"));
    int start = Integer.parseInt(header.group(1)) - (old == 0 ? 0 : 1);
    List<String> lines = new ArrayList<>();
    boolean endsBare = false;
    int at = first;
    while (old > 0 || added > 0 || (at < all.size() && all.get(at).startsWith("\\"))) {
      // An editor drops the space of a blank context line, and such lines at the very end.
      boolean trimmed = at >= all.size() && old == added && old <= CONTEXT;
      String line = trimmed ? " " : at < all.size() ? all.get(at++) : "?";
      char mark = line.isEmpty() ? ' ' : line.charAt(0);
      if (mark == '\\') {
        endsBare |= !lines.isEmpty() && !lines.get(lines.size() - 1).startsWith("-");
        continue;
      }
      old -= mark == '+' ? 0 : 1;
      added -= mark == '-' ? 0 : 1;
      if (" +-".indexOf(mark) < 0 || old < 0 || added < 0) {
        throw new Patches.Rejected(damaged);
      }
      lines.add(line.isEmpty() ? " " : line);
    }
    if (at < all.size() && all.get(at).matches("\\+.*|-[^-].*")) {
      throw new Patches.Rejected(damaged);
    }
    into.add(new Hunk(start, lines, endsBare));
    return at;
  }

  private static @Nullable String name(String header) {
    String written =
        header.substring(4).replaceFirst("(\t.*|\\s+\\d{4}-\\d\\d-\\d\\d \\d.*)$", "").strip();
    String name =
        written.startsWith("\"")
            ? QuotedString.GIT_PATH.dequote(written)
            : new String(written.getBytes(ISO_8859_1), UTF_8).replace('\\', '/');
    return name.equals("/dev/null") ? null : name;
  }

  /** The file with the hunks applied. It keeps its line ends, and new lines get the same. */
  String applyTo(String content, String path) {
    String ending = content.contains("\r\n") ? "\r\n" : "\n";
    List<String> old = content.isEmpty() ? List.of() : List.of(content.split("(?<=\n)"));
    var out = new StringBuilder();
    int done = 0;
    for (Hunk hunk : hunks) {
      int at = place(old, hunk, done, path);
      old.subList(done, at).forEach(out::append);
      for (String line : hunk.lines()) {
        if (line.startsWith("+")) {
          boolean open = out.length() > 0 && out.charAt(out.length() - 1) != '\n';
          out.append(open ? ending : "").append(line, 1, line.length()).append(ending);
        } else {
          out.append(line.startsWith(" ") ? old.get(at) : "");
          at++;
        }
      }
      done = at;
    }
    old.subList(done, old.size()).forEach(out::append);
    boolean bare = done == old.size() && hunks.stream().anyMatch(Hunk::endsBare);
    return bare ? out.toString().replaceFirst("\r?\n\\z", "") : out.toString();
  }

  /** The nearest place to the stated one where every old line is found. */
  private static int place(List<String> old, Hunk hunk, int earliest, String path) {
    List<String> wanted = hunk.old();
    return IntStream.rangeClosed(earliest, old.size() - wanted.size())
        .filter(
            at ->
                IntStream.range(0, wanted.size())
                    .allMatch(line -> alike(old.get(at + line), wanted.get(line))))
        .boxed()
        .min(Comparator.comparingInt(at -> Math.abs(at - hunk.start())))
        .orElseThrow(
            () ->
                new Patches.Rejected(
                    "its hunk for %s:%d does not match the pinned commit. Make the diff against that commit"
                        .formatted(path, hunk.start() + 1)));
  }

  private static boolean alike(String one, String other) {
    return bare(one).equals(bare(other));
  }

  private static String bare(String line) {
    return (line.startsWith(HandedDiff.BOM) ? line.substring(HandedDiff.BOM.length()) : line)
        .stripTrailing();
  }
}
