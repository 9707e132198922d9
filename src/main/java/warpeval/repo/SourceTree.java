package warpeval.repo;

import java.util.List;

/** Files that can be listed and read, from any thread, and never written. */
public interface SourceTree {
  /** Regular files, sorted, relative to the root, with forward slashes. */
  List<String> paths();

  long size(String path);

  /** Throws {@link java.io.UncheckedIOException} when the content cannot be had. */
  byte[] read(String path);
}
