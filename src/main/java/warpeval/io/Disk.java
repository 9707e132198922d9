package warpeval.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** File operations whose failures are the host's, and so need no handling where they are used. */
public final class Disk {
  private Disk() {}

  /** An action on files. */
  public interface Action<T> {
    T run() throws IOException;
  }

  public static <T> T unchecked(Action<T> action) {
    try {
      return action.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path folder(Path folder) {
    return unchecked(() -> Files.createDirectories(folder));
  }

  public static byte[] bytes(Path file) {
    return unchecked(() -> Files.readAllBytes(file));
  }

  public static String text(Path file) {
    return new String(bytes(file), UTF_8);
  }

  public static JsonNode json(Path file) {
    return unchecked(() -> Json.MAPPER.readTree(bytes(file)));
  }

  /** The value in a JSON file, which is made and written first if there is none. */
  public static <T> T cached(Path file, Class<T> type, Supplier<T> make) {
    if (!Files.exists(file)) {
      write(file, Json.pretty(make.get()));
    }
    return Json.as(json(file), type);
  }

  public static void write(Path file, String text) {
    write(file, text.getBytes(UTF_8));
  }

  /** A reader sees the old content or the new, never a part. */
  public static void write(Path file, byte[] bytes) {
    replace(file, bytes, false);
  }

  /** For a file that the journal will name, which must outlast a power cut as the journal does. */
  public static void writeDurably(Path file, byte[] bytes) {
    replace(file, bytes, true);
  }

  private static void replace(Path file, byte[] bytes, boolean durably) {
    folder(file.resolveSibling(""));
    Path partial = partial(file);
    try {
      Files.write(partial, bytes);
      if (durably) {
        try (FileChannel written = FileChannel.open(partial, StandardOpenOption.WRITE)) {
          written.force(false);
        }
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      partial.toFile().delete();
      throw failureAt(file, e);
    }
  }

  /** Java names no file when a write fails, as on a full disk. */
  public static UncheckedIOException failureAt(Path file, IOException cause) {
    return new UncheckedIOException(
        cause instanceof FileSystemException
            ? cause
            : new FileSystemException(file.toString(), null, cause.getMessage()));
  }

  private static Path partial(Path path) {
    return path.resolveSibling(name(path) + ".partial");
  }

  /** Whether a folder can be written, or made where it does not exist yet. */
  public static boolean writable(Path folder) {
    Path existing = nearestExisting(folder);
    return Files.isDirectory(existing) && Files.isWritable(existing);
  }

  public static Path nearestExisting(Path path) {
    return Stream.iterate(path, Objects::nonNull, Path::getParent)
        .filter(Files::exists)
        .findFirst()
        .orElse(path);
  }

  /** The path without links, or as it is if nothing is there. */
  public static Path real(Path path) {
    return Files.exists(path) ? unchecked(path::toRealPath) : path;
  }

  /** A folder's entries, sorted; none if it does not exist. */
  public static List<Path> list(Path folder) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies a file or a folder, from any file system, over what is there. */
  public static void copy(Path from, Path to) {
    if (Files.isDirectory(from)) {
      list(from).forEach(entry -> copy(entry, to.resolve(name(entry))));
    } else {
      write(to, bytes(from));
    }
  }

  /**
   * Makes {@code to} hold what {@code from} holds and no more. Files that are alike keep their
   * times.
   */
  public static void mirror(Path from, Path to) {
    if (Files.isDirectory(from)) {
      if (!Files.isDirectory(to)) {
        delete(to);
      }
      list(to).stream()
          .filter(entry -> !Files.exists(from.resolve(name(entry))))
          .forEach(Disk::delete);
      list(from).forEach(entry -> mirror(entry, to.resolve(name(entry))));
    } else if (!Files.isRegularFile(to) || !Arrays.equals(bytes(from), bytes(to))) {
      delete(to);
      write(to, bytes(from));
    }
  }

  /** Copies to a place where nothing is yet, so that it appears whole or not at all. */
  public static void copyOnce(Path from, Path to) {
    if (!Files.exists(to)) {
      Path partial = partial(to);
      delete(partial);
      copy(from, partial);
      unchecked(() -> Files.move(partial, to));
    }
  }

  /** Removes a file or a folder, and follows no link. */
  public static void delete(Path path) {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      // A workload may leave read-only folders in its copy.
      path.toFile().setWritable(true);
      list(path).forEach(Disk::delete);
    }
    unchecked(() -> Files.deleteIfExists(path));
  }

  /** The last part of a path, or "" for a root. */
  public static String name(Path path) {
    Path name = path.getFileName();
    return name == null ? "" : name.toString();
  }
}
