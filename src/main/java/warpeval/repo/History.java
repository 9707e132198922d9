package warpeval.repo;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jgit.dircache.DirCache;
import org.eclipse.jgit.dircache.DirCacheBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.util.FS;
import warpeval.io.Disk;
import warpeval.protocol.target.Target;

/** Lets a build that takes its version from git do so in a copy, and write only there. */
public final class History {
  private History() {}

  /** The copy gets the tags and the commit, and borrows the objects. It gets no hook or setting. */
  public static void lend(Path folder, Target target, Path copy) {
    QuietGit.install();
    FileRepositoryBuilder builder = new FileRepositoryBuilder().findGitDir(folder.toFile());
    if (builder.getGitDir() == null) {
      return;
    }
    Path git = copy.resolve(".git");
    try (Repository original = builder.build()) {
      ObjectId commit = original.resolve((target.inGit() ? target.commit() : "HEAD") + "^{commit}");
      if (commit == null) {
        return;
      }
      Path common = original.getCommonDirectory().toPath();
      Disk.write(git.resolve("objects/info/alternates"), common.resolve("objects") + "\n");
      Disk.write(git.resolve("HEAD"), commit.name() + "\n");
      Disk.folder(git.resolve("refs"));
      for (Ref tag : original.getRefDatabase().getRefsByPrefix(Constants.R_TAGS)) {
        Disk.write(git.resolve(tag.getName()), requireNonNull(tag.getObjectId()).name() + "\n");
      }
      if (Files.exists(common.resolve("shallow"))) {
        Disk.copy(common.resolve("shallow"), git.resolve("shallow"));
      }
      index(original, commit, new DirCache(git.resolve("index").toFile(), FS.DETECTED));
    } catch (IOException | IllegalArgumentException unreadable) {
      // The build then says for itself whether it needs one.
      Disk.delete(git);
    }
  }

  private static void index(Repository original, ObjectId commit, DirCache index)
      throws IOException {
    index.lock();
    try (ObjectReader reader = original.newObjectReader()) {
      DirCacheBuilder entries = index.builder();
      entries.addTree(new byte[0], 0, reader, original.parseCommit(commit).getTree());
      entries.commit();
    } finally {
      index.unlock();
    }
  }
}
