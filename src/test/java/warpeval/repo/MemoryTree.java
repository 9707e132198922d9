package warpeval.repo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;

/** A source tree made of strings. */
public record MemoryTree(Map<String, String> files) implements SourceTree {
  @Override
  public List<String> paths() {
    return files.keySet().stream().sorted().toList();
  }

  @Override
  public long size(String path) {
    return read(path).length;
  }

  @Override
  public byte[] read(String path) {
    return files.get(path).getBytes(UTF_8);
  }
}
