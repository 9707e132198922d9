package warpeval.repo.patches;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.RawText;
import warpeval.repo.Snapshot;

/** The files that a patch adds or changes, with their new content, beside the pinned ones. */
public record PatchChanges(Snapshot base, Map<String, byte[]> files) {
  private static final Pattern IMPORT =
      Pattern.compile("\\s*(?:from\\s+(\\w+)[\\w.]*\\s+import\\b.*|import\\s+([^#;]+).*)");

  /** Pinned lines {@code from} to {@code to - 1}, counted from 1, give way to others. */
  public record Splice(int from, int to, List<String> added) {}

  public byte[] diff() {
    return Patches.between(base, new TreeMap<>(files));
  }

  public boolean isNew(String path) {
    return !base.paths().contains(path);
  }

  public List<Splice> splices(String path) {
    var after = new RawText(requireNonNull(files.get(path)));
    return Patches.edits(new RawText(isNew(path) ? new byte[0] : base.read(path)), after).stream()
        .map(
            edit ->
                new Splice(
                    edit.getBeginA() + 1,
                    edit.getEndA() + 1,
                    IntStream.range(edit.getBeginB(), edit.getEndB())
                        .mapToObj(line -> after.getString(line).stripTrailing())
                        .toList()))
        .toList();
  }

  public List<String> addedLines() {
    return added(path -> true).toList();
  }

  /** The top-level packages that its new lines of Python import. */
  public Set<String> imports() {
    return added(path -> path.endsWith(".py"))
        .map(IMPORT::matcher)
        .filter(Matcher::matches)
        .flatMap(
            found -> Stream.of(requireNonNullElse(found.group(1), found.group(2)).split(",", -1)))
        .map(name -> name.strip().replaceFirst("\\W.*", ""))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public boolean declaresWarp() {
    return added(path -> path.matches("(.*/)?(pyproject\\.toml|setup\\.(py|cfg))"))
        .anyMatch(line -> line.contains("warp-lang"));
  }

  private Stream<String> added(Predicate<String> wanted) {
    return files.keySet().stream()
        .filter(wanted)
        .flatMap(path -> splices(path).stream())
        .flatMap(splice -> splice.added().stream());
  }
}
