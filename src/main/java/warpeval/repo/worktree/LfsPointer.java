package warpeval.repo.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;

/** What a commit holds in the place of a file of Git LFS. */
public record LfsPointer(String sha256, long size) {
  private static final int LONGEST = 1024;
  private static final Pattern TEXT =
      Pattern.compile(
          "version \\S*git-lfs\\S*\n.*oid sha256:(\\w+)\nsize (\\d{1,18})\n", Pattern.DOTALL);

  /** Empty too where a partial clone lacks the blob. */
  public static Optional<LfsPointer> in(Repository repository, Blob blob) {
    try (ObjectReader reader = repository.newObjectReader()) {
      if (reader.getObjectSize(blob.id(), Constants.OBJ_BLOB) > LONGEST) {
        return Optional.empty();
      }
      return Optional.of(TEXT.matcher(new String(reader.open(blob.id()).getBytes(), UTF_8)))
          .filter(Matcher::matches)
          .map(text -> new LfsPointer(text.group(1), Long.parseLong(text.group(2))));
    } catch (IOException absent) {
      return Optional.empty();
    }
  }
}
