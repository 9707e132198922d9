package warpeval.repo;

import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/**
 * Stops JGit from acting while it reads. Left alone it starts {@code git} to find the system's
 * config, and writes probe files into the repository to learn the file system's clock.
 */
public final class QuietGit extends SystemReader.Delegate {
  private QuietGit() {
    super(SystemReader.getInstance());
  }

  public static synchronized void install() {
    if (!(SystemReader.getInstance() instanceof QuietGit)) {
      SystemReader.setInstance(new QuietGit());
    }
  }

  @Override
  public FileBasedConfig openSystemConfig(Config parent, FS fs) {
    return new MemoryConfig(parent, fs);
  }

  @Override
  public FileBasedConfig openUserConfig(Config parent, FS fs) {
    return new MemoryConfig(parent, fs);
  }

  @Override
  public FileBasedConfig openJGitConfig(Config parent, FS fs) {
    return new MemoryConfig(parent, fs);
  }

  private static final class MemoryConfig extends FileBasedConfig {
    MemoryConfig(Config parent, FS fs) {
      super(parent, null, fs);
    }

    @Override
    public @Nullable String getString(String section, String subsection, String name) {
      return section.equals("filesystem")
          ? "2 seconds"
          : super.getString(section, subsection, name);
    }

    @Override
    public void load() {}

    @Override
    public void save() {}

    @Override
    public boolean isOutdated() {
      return false;
    }
  }
}
