package warpeval.repo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.merge.ContentMergeStrategy;
import org.eclipse.jgit.merge.MergeAlgorithm;
import org.eclipse.jgit.merge.MergeFormatter;

/** Several patches, each made for the pinned commit alone, applied together. */
public final class PatchMerge {
  private PatchMerge() {}

  /** Lines that two patches add at one place, such as their imports, are all kept. */
  public static Map<String, byte[]> apply(Snapshot snapshot, List<byte[]> patches) {
    Map<String, byte[]> merged = new TreeMap<>();
    for (byte[] patch : patches) {
      Patches.apply(snapshot, patch)
          .forEach(
              (path, content) ->
                  merged.merge(
                      path,
                      content,
                      (ours, theirs) ->
                          union(
                              snapshot.paths().contains(path) ? snapshot.read(path) : new byte[0],
                              ours,
                              theirs)));
    }
    return merged;
  }

  private static byte[] union(byte[] base, byte[] ours, byte[] theirs) {
    var algorithm = new MergeAlgorithm();
    algorithm.setContentMergeStrategy(ContentMergeStrategy.UNION);
    var result =
        algorithm.merge(
            RawTextComparator.DEFAULT, new RawText(base), new RawText(ours), new RawText(theirs));
    var out = new ByteArrayOutputStream();
    try {
      new MergeFormatter().formatMerge(out, result, List.of("base", "ours", "theirs"), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }
}
