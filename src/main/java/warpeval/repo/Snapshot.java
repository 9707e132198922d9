package warpeval.repo;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import warpeval.protocol.target.Target;
import warpeval.repo.copies.ScratchCopy;

/** The target at one fixed state. Nothing here writes to it or starts a process. */
public interface Snapshot extends SourceTree, AutoCloseable {
  Target target();

  /** What the user should know about the state that was read. */
  List<String> notices();

  /** The hash of each code file that no commit pins. */
  Map<String, String> pins();

  /** Stores in a private folder what reopening needs and git does not have. */
  default void keepIn(Path kept) {}

  /**
   * Fills the copy with the pinned files, and with those that no pin covers, such as ignored ones.
   */
  void copyTo(ScratchCopy copy);

  @Override
  void close();
}
