package warpeval.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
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

  public static void write(Path file, String text) {
    write(file, text.getBytes(UTF_8));
  }

  /** A reader sees the old content or the new, never a part. */
  public static void write(Path file, byte[] bytes) {
    Path partial = folder(file.resolveSibling("")).resolve(file.getFileName() + ".partial");
    unchecked(() -> Files.move(Files.write(partial, bytes), file, StandardCopyOption.ATOMIC_MOVE));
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

  /** Removes a file or a folder, and follows no link. */
  public static void delete(Path path) {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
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
