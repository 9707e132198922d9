package warpeval.repo.copies;

import java.io.File;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The size and time of each file in a folder, to tell later which ones were written. */
public record TreeState(Map<String, String> files) {
  public static TreeState of(Path root) {
    Map<String, String> files = new HashMap<>();
    for (String path : new WorkingFiles(root).files()) {
      File file = root.resolve(path).toFile();
      files.put(path, file.length() + " " + file.lastModified());
    }
    return new TreeState(files);
  }

  /** The files that were made, changed or removed since, sorted. */
  public List<String> changedSince(TreeState earlier) {
    return Stream.concat(files.keySet().stream(), earlier.files.keySet().stream())
        .distinct()
        .filter(path -> !Objects.equals(files.get(path), earlier.files.get(path)))
        .sorted()
        .toList();
  }
}
