package warpeval.measure.workspace;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.measure.process.OnStop;

/**
 * The scratch folder, as two hosts share it. An NFS client remembers for up to a minute what a name
 * led to, or that it led nowhere, but asks the server whenever a folder is opened. So each host
 * lists the folders when its turn comes. A copy that was made again under its old name is then a
 * new folder to the node, which remembers nothing of what is in it.
 */
record SharedFiles(Workspace workspace) {
  static final Duration LONGEST_DELAY = Duration.ofSeconds(65);
  private static final Duration RETRY = Duration.ofSeconds(1);

  /** The deepest names that the tool uses twice, such as {@code jobs/JOB/copies/ROUTE}. */
  private static final int LEVELS = 4;

  /** No name in this large folder is used twice. */
  private static final String RUNS = "runs";

  /** A shell line by which a node lists them, with the folder of the work at hand. */
  String listing(Path own) {
    return "find -H %s %s -maxdepth %d -name %s -prune >/dev/null 2>&1\n"
        .formatted(
            Quoting.shell(workspace.scratch().toString()),
            Quoting.shell(own.toString()),
            LEVELS,
            RUNS);
  }

  /** The same on this host. */
  void list(Path own) {
    list(workspace.scratch().toFile(), LEVELS);
    list(own.toFile(), LEVELS);
  }

  /** Another job may remove a folder meanwhile, or leave one that cannot be read. */
  private static void list(File folder, int levels) {
    File[] entries = folder.listFiles();
    if (entries != null && levels > 1) {
      Stream.of(entries)
          .filter(entry -> entry.isDirectory() && !Files.isSymbolicLink(entry.toPath()))
          .filter(entry -> !entry.getName().equals(RUNS))
          .forEach(entry -> list(entry, levels - 1));
    }
  }

  /** Whether a node's file shows in time. Some mounts keep a listing too until it expires. */
  boolean shows(Path file, Duration patience) {
    long start = System.nanoTime();
    for (int asked = 0; !Disk.list(file.resolveSibling("")).contains(file); asked++) {
      if (System.nanoTime() - start >= patience.toNanos()) {
        return false;
      }
      if (asked == 0) {
        workspace.say("the job has ended; waiting for its files to show on this host");
      }
      try {
        Thread.sleep(RETRY.toMillis());
      } catch (InterruptedException stopped) {
        throw OnStop.interrupted(stopped);
      }
    }
    return true;
  }
}
