package warpeval.repo.patches;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import warpeval.io.TextFiles;
import warpeval.repo.Snapshot;
import warpeval.repo.copies.WorkingFiles;

/** Applies a patch as a person saved it: from git or diff, from any folder, in any encoding. */
public final class HandedDiff {
  /** Text here has one character for each byte, so that a file's own encoding passes through. */
  static final String BOM = "\u00EF\u00BB\u00BF";

  private static final int LONGEST_NAME = 255;

  private HandedDiff() {}

  /** The new content of each file that it adds or changes. Throws {@link Patches.Rejected}. */
  public static Map<String, byte[]> apply(Snapshot base, byte[] saved) {
    List<UnifiedDiff> diffs = UnifiedDiff.parse(text(saved));
    if (diffs.isEmpty()) {
      throw new Patches.Rejected("it holds no unified diff. Make one with git diff or diff -ruN");
    }
    // New files cannot show how much of a name to drop, so they follow the changed ones.
    String lead =
        diffs.stream()
            .filter(diff -> !adds(diff) && diff.to() != null)
            .flatMap(diff -> leadOf(base, requireNonNull(diff.to())).stream())
            .findFirst()
            .orElse("");
    Map<String, byte[]> files = new TreeMap<>();
    for (UnifiedDiff diff : diffs) {
      String path = pathOf(base, diff, lead);
      byte[] before =
          files.getOrDefault(path, base.paths().contains(path) ? base.read(path) : new byte[0]);
      if (diff.from() == null && before.length > 0) {
        throw new Patches.Rejected("it adds " + path + ", which the pinned commit has already");
      }
      files.put(path, diff.applyTo(new String(before, ISO_8859_1), path).getBytes(ISO_8859_1));
    }
    files
        .entrySet()
        .removeIf(
            file ->
                base.paths().contains(file.getKey())
                    && Arrays.equals(file.getValue(), base.read(file.getKey())));
    requireWritable(base, files.keySet());
    return files;
  }

  private static void requireWritable(Snapshot base, Set<String> changed) {
    NavigableSet<String> all = new TreeSet<>(base.paths());
    for (String path : changed.stream().filter(each -> !all.contains(each)).toList()) {
      boolean spelled =
          Stream.of(path.split("/", -1))
              .allMatch(
                  part ->
                      !part.equals(".")
                          && part.chars().noneMatch(Character::isISOControl)
                          && part.getBytes(UTF_8).length <= LONGEST_NAME);
      if (!spelled) {
        throw new Patches.Rejected(path + " is no name for a file. Make the diff again");
      }
      boolean clashes =
          !all.subSet(path + "/", path + "0").isEmpty()
              || IntStream.range(0, path.length())
                  .anyMatch(at -> path.charAt(at) == '/' && all.contains(path.substring(0, at)));
      if (clashes) {
        throw new Patches.Rejected(path + " takes one name for a file and a folder. Rename it");
      }
      all.add(path);
    }
  }

  private static String text(byte[] saved) {
    boolean wide = IntStream.range(0, Math.min(saved.length, 8)).anyMatch(at -> saved[at] == 0);
    String text = new String(wide ? TextFiles.decode(saved).getBytes(UTF_8) : saved, ISO_8859_1);
    return (text.startsWith(BOM) ? text.substring(BOM.length()) : text)
        .replaceAll(text.contains("\n") ? "\r*\n" : "\r", "\n")
        .replaceAll("\u001B\\[[\\d;]*m", "");
  }

  private static boolean adds(UnifiedDiff diff) {
    return diff.from() == null
        || (diff.hunks().size() == 1
            && diff.hunks().get(0).start() == 0
            && diff.hunks().get(0).old().isEmpty());
  }

  private static String pathOf(Snapshot base, UnifiedDiff diff, String lead) {
    String to = diff.to();
    if (to == null) {
      throw new Patches.Rejected(
          "it deletes " + diff.from() + ". Leave today's files where they are");
    }
    Optional<String> path;
    if (diff.byGit() || adds(diff)) {
      path =
          Optional.of(to)
              .filter(name -> name.startsWith(lead) && (!diff.byGit() || leadsToTarget(base, lead)))
              .map(name -> name.substring(lead.length()));
    } else {
      path =
          Stream.of(to, requireNonNullElse(diff.from(), to))
              .flatMap(
                  name -> leadOf(base, name).map(found -> name.substring(found.length())).stream())
              .findFirst();
    }
    return path.map(name -> name.replaceFirst("^(\\./)+", ""))
        .filter(WorkingFiles::staysInside)
        .filter(name -> adds(diff) || base.paths().contains(name))
        .orElseThrow(
            () ->
                new Patches.Rejected(
                    to + " is outside the target, or is no file of its pinned commit"));
  }

  /** Git names files from the repository's root, so it may name one beside the target. */
  private static boolean leadsToTarget(Snapshot base, String lead) {
    String prefix = base.target().prefix();
    return prefix.isEmpty()
        ? !lead.contains("../")
        : lead.matches("([a-z]/)?(" + Pattern.quote(prefix) + ")?");
  }

  /** The fewest leading folders to drop from a name for it to be a file of the target. */
  private static Optional<String> leadOf(Snapshot base, String name) {
    return IntStream.range(0, name.length())
        .filter(at -> at == 0 || name.charAt(at - 1) == '/')
        .filter(at -> base.paths().contains(name.substring(at)))
        .mapToObj(at -> name.substring(0, at))
        .findFirst();
  }
}
