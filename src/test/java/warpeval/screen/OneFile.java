package warpeval.screen;

import java.util.List;
import warpeval.repo.SourceTree;

/** A tree of one file, which may hold any bytes. */
public final class OneFile implements SourceTree {
  private final String path;
  private final byte[] content;

  public OneFile(String path, byte[] content) {
    this.path = path;
    this.content = content;
  }

  @Override
  public List<String> paths() {
    return List.of(path);
  }

  @Override
  public long size(String any) {
    return content.length;
  }

  @Override
  public byte[] read(String any) {
    return content;
  }
}
