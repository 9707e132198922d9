package warpeval.repo.patches;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.dircache.DirCacheEntry;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.RefUpdate;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import warpeval.repo.QuietGit;
import warpeval.repo.Snapshot;

/** The evaluated source as a git repository to clone, whether or not the user has committed it. */
public final class PinnedSource {
  private PinnedSource() {}

  /** Makes a bare repository in a folder that does not exist yet. */
  public static void write(Snapshot snapshot, Path folder) {
    QuietGit.install();
    try (Repository repository =
            new FileRepositoryBuilder().setGitDir(folder.toFile()).setBare().build();
        ObjectInserter inserter = created(repository).newObjectInserter()) {
      var commit = new CommitBuilder();
      var author = new PersonIdent("warp-eval", "", Instant.EPOCH, ZoneOffset.UTC);
      commit.setAuthor(author);
      commit.setCommitter(author);
      commit.setMessage("The source as it is evaluated");
      commit.setTreeId(tree(snapshot, inserter));
      RefUpdate head = repository.updateRef(Constants.HEAD);
      head.setNewObjectId(inserter.insert(commit));
      inserter.flush();
      head.forceUpdate();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Repository created(Repository repository) throws IOException {
    repository.create(true);
    return repository;
  }

  private static ObjectId tree(Snapshot snapshot, ObjectInserter inserter) throws IOException {
    DirCache index = DirCache.newInCore();
    DirCacheBuilder entries = index.builder();
    for (String path : snapshot.paths().stream().filter(CopyChanges::isSource).toList()) {
      var entry = new DirCacheEntry(snapshot.target().prefix() + path);
      entry.setFileMode(FileMode.REGULAR_FILE);
      entry.setObjectId(inserter.insert(Constants.OBJ_BLOB, snapshot.read(path)));
      entries.add(entry);
    }
    entries.finish();
    return index.writeTree(inserter);
  }
}
