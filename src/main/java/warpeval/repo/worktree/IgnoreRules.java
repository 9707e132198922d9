package warpeval.repo.worktree;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Repository;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.TextFiles;

/** What git ignores under a root. JGit's own walk, which knows too, would run filters. */
public final class IgnoreRules {
  private final Path root;
  private final List<IgnoreNode> general = new ArrayList<>();
  private final Map<String, IgnoreNode> ofFolders = new HashMap<>();
  private final Map<String, Boolean> ignoredFolders = new HashMap<>();

  public IgnoreRules(Path root, @Nullable Repository repository, Map<String, String> environment) {
    this.root = root;
    if (repository != null) {
      general.add(patterns(repository.getCommonDirectory().toPath().resolve("info/exclude")));
    }
    general.add(patterns(usersFile(repository, environment)));
  }

  /** The path starts at the root. */
  public boolean ignores(String path, boolean isFolder) {
    int slash = path.lastIndexOf('/');
    if (slash > 0 && ignoresFolder(path.substring(0, slash))) {
      return true;
    }
    for (int end = slash; ; end = path.lastIndexOf('/', end - 1)) {
      Boolean said =
          ofFolders
              .computeIfAbsent(
                  path.substring(0, end + 1),
                  folder -> patterns(root.resolve(folder + ".gitignore")))
              .checkIgnored(path.substring(end + 1), isFolder);
      if (said != null) {
        return said;
      }
      if (end < 0) {
        return general.stream()
            .flatMap(rules -> Stream.ofNullable(rules.checkIgnored(path, isFolder)))
            .findFirst()
            .orElse(false);
      }
    }
  }

  private boolean ignoresFolder(String path) {
    Boolean ignored = ignoredFolders.get(path);
    if (ignored == null) {
      ignored = ignores(path, true);
      ignoredFolders.put(path, ignored);
    }
    return ignored;
  }

  static IgnoreNode patterns(Path file) {
    var rules = new IgnoreNode();
    try {
      rules.parse(new ByteArrayInputStream(bytes(file)));
    } catch (IOException e) {
      throw Disk.failureAt(file, e);
    }
    return rules;
  }

  private static byte[] bytes(Path file) {
    return Files.isRegularFile(file) && Files.isReadable(file) ? Disk.bytes(file) : new byte[0];
  }

  private Path usersFile(@Nullable Repository repository, Map<String, String> environment) {
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    Path settings =
        Optional.ofNullable(environment.get("XDG_CONFIG_HOME"))
            .filter(value -> !value.isEmpty())
            .map(Path::of)
            .orElse(home.resolve(".config"));
    Stream<Path> users =
        Optional.ofNullable(environment.get("GIT_CONFIG_GLOBAL"))
            .map(named -> Stream.of(Path.of(named)))
            .orElseGet(() -> Stream.of(home.resolve(".gitconfig"), settings.resolve("git/config")));
    return Stream.concat(
            Stream.ofNullable(repository).map(Repository::getConfig),
            users.map(file -> config(file, home)))
        .flatMap(config -> Stream.ofNullable(config.getString("core", null, "excludesFile")))
        .findFirst()
        .map(named -> root.resolve(expanded(named, home)))
        .orElse(settings.resolve("git/ignore"));
  }

  private static Config config(Path file, Path home) {
    var config =
        new Config() {
          @Override
          protected byte[] readIncludedConfig(String named) {
            return bytes(file.resolveSibling(expanded(named, home)));
          }
        };
    try {
      config.fromText(TextFiles.decode(bytes(file)));
      return config;
    } catch (ConfigInvalidException unreadable) {
      return new Config();
    }
  }

  private static Path expanded(String path, Path home) {
    return path.startsWith("~/") ? home.resolve(path.substring(2)) : Path.of(path);
  }
}
