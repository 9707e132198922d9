package warpeval.repo.patches;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.diff.RawText;
import warpeval.repo.Snapshot;

/** Several patches, each made for the pinned commit alone, applied together. */
public final class PatchMerge {
  /** Pinned lines {@code from} to {@code to - 1}, counted from 0, give way to others. */
  private record Change(int from, int to, List<String> added) {}

  private PatchMerge() {}

  /** Lines that two patches add at one place, such as their imports, are all kept. */
  public static Map<String, byte[]> apply(Snapshot snapshot, List<byte[]> patches) {
    Map<String, List<byte[]>> versions = new TreeMap<>();
    for (byte[] patch : patches) {
      Patches.apply(snapshot, patch)
          .forEach(
              (path, content) ->
                  versions.computeIfAbsent(path, first -> new ArrayList<>()).add(content));
    }
    Map<String, byte[]> merged = new TreeMap<>();
    versions.forEach(
        (path, contents) ->
            merged.put(
                path,
                union(
                    snapshot.paths().contains(path) ? snapshot.read(path) : new byte[0],
                    contents)));
    return merged;
  }

  /** Git's own union would keep both versions of two changes that merely touch, as loops may. */
  private static byte[] union(byte[] base, List<byte[]> versions) {
    List<String> lines = lines(base);
    var text = new StringBuilder();
    int next = 0;
    for (Change change :
        versions.stream()
            .flatMap(version -> changes(base, version))
            .distinct()
            .sorted(Comparator.comparingInt(Change::from).thenComparingInt(Change::to))
            .toList()) {
      lines.subList(Math.min(next, change.from()), change.from()).forEach(text::append);
      change.added().forEach(text::append);
      next = Math.max(next, change.to());
    }
    lines.subList(next, lines.size()).forEach(text::append);
    return text.toString().getBytes(ISO_8859_1);
  }

  private static Stream<Change> changes(byte[] base, byte[] version) {
    List<String> lines = lines(version);
    return Patches.edits(new RawText(base), new RawText(version)).stream()
        .map(
            edit ->
                new Change(
                    edit.getBeginA(),
                    edit.getEndA(),
                    lines.subList(edit.getBeginB(), edit.getEndB())));
  }

  /** With their ends, and a character for each byte. */
  private static List<String> lines(byte[] content) {
    return content.length == 0
        ? List.of()
        : List.of(new String(content, ISO_8859_1).split("(?<=\n)(?!\\z)", -1));
  }
}
