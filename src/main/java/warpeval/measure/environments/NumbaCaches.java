package warpeval.measure.environments;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.io.Hashes;
import warpeval.measure.workspace.Workspace;

/**
 * Keeps Numba's {@code cache=True} store in the scratch folder, as warm as the user's. Numba files
 * compiled code under its source's folder, and does not notice that a callee in another file has
 * changed. So copies share a store only if they hold the same code.
 */
record NumbaCaches(Workspace workspace) {
  static final String VARIABLE = "NUMBA_CACHE_DIR";

  Path folder() {
    return workspace.scratch().resolve("numba");
  }

  /** {@code changes} are the files in which the copy differs from today's code. */
  void link(Path copy, Collection<String> paths, Map<String, byte[]> changes) {
    List<String> sources =
        Stream.concat(paths.stream(), changes.keySet().stream())
            .filter(path -> path.endsWith(".py"))
            .toList();
    Map<String, String> hashes = new TreeMap<>();
    changes.forEach((path, content) -> hashes.put(path, Hashes.of(content)));
    Path stores =
        workspace.scratch().resolve("numba-stores").resolve(Hashes.brief(hashes.toString()));
    List<String> places = sources.stream().map(NumbaCaches::folderOf).distinct().toList();
    boolean inherits =
        changes.isEmpty()
            && places.stream()
                .anyMatch(place -> !usersFiles(workspace.target().resolve(place)).isEmpty())
            && sources.stream().allMatch(path -> isAsInTheTarget(copy, path));
    for (String place : places) {
      Path store = stores.resolve(Hashes.brief(place));
      List<Path> own = inherits ? usersFiles(workspace.target().resolve(place)) : List.of();
      if (!own.isEmpty()) {
        seed(store, own);
        sources.stream()
            .filter(path -> folderOf(path).equals(place))
            .forEach(path -> takeTime(copy, path));
      }
      Path link = Disk.folder(folder()).resolve(nameFor(copy.resolve(place)));
      Disk.delete(link);
      Disk.unchecked(() -> Files.createSymbolicLink(link, Disk.folder(store)));
    }
  }

  /**
   * Takes over what the user has compiled of the packages that are installed for an interpreter.
   */
  void seed(SitePackages packages) {
    if (!Files.exists(folder()) && packages.has("numba")) {
      packages
          .folders(name -> true)
          .forEach(sources -> seed(folder().resolve(nameFor(sources)), usersFiles(sources)));
    }
    Disk.folder(folder());
  }

  private List<Path> usersFiles(Path sources) {
    Path store =
        Optional.ofNullable(workspace.userEnvironment().get(VARIABLE))
            .filter(named -> !named.isEmpty())
            .map(named -> workspace.target().resolve(named).resolve(nameFor(sources)))
            .orElse(sources.resolve("__pycache__"));
    return (Files.isReadable(store) ? Disk.list(store) : List.<Path>of())
        .stream()
            .filter(file -> Disk.name(file).matches(".*\\.nb[ic]"))
            .filter(file -> Files.isRegularFile(file) && Files.isReadable(file))
            .toList();
  }

  private static void seed(Path store, List<Path> files) {
    if (!Files.exists(store)) {
      files.forEach(file -> Disk.write(store.resolve(Disk.name(file)), Disk.bytes(file)));
    }
  }

  private boolean isAsInTheTarget(Path copy, String path) {
    Path original = workspace.target().resolve(path);
    return Files.isRegularFile(original)
        && Files.isRegularFile(copy.resolve(path))
        && Arrays.equals(Disk.bytes(original), Disk.bytes(copy.resolve(path)));
  }

  /** Older versions of Numba trust their store by the time of its source. */
  private void takeTime(Path copy, String path) {
    Path file = copy.resolve(path);
    if (Disk.real(file).startsWith(Disk.real(copy))) {
      Disk.unchecked(
          () ->
              Files.setLastModifiedTime(
                  file, Files.getLastModifiedTime(workspace.target().resolve(path))));
    }
  }

  private static String folderOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }

  /** As Numba names it. */
  private static String nameFor(Path sources) {
    try {
      byte[] sha1 = MessageDigest.getInstance("SHA-1").digest(sources.toString().getBytes(UTF_8));
      return Disk.name(sources) + "_" + HexFormat.of().formatHex(sha1);
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
