package warpeval.repo.worktree;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import warpeval.io.Disk;
import warpeval.repo.worktree.FileList.Kind;

/** A file or a link, as it was when it was looked at. */
public record DiskFile(Path place, Kind kind, long size, FileTime modified) {
  /** Past this, a file is data and is not read into memory. */
  public static final long SMALL_BYTES = 8 << 20;

  /** Empty for a folder, a device, and what is missing or may not be read. */
  public static Optional<DiskFile> at(Path place) {
    try {
      BasicFileAttributes seen =
          Files.readAttributes(place, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!seen.isSymbolicLink() && !(seen.isRegularFile() && Files.isReadable(place))) {
        return Optional.empty();
      }
      Kind kind =
          seen.isSymbolicLink()
              ? Kind.LINK
              : Files.isExecutable(place) ? Kind.EXECUTABLE : Kind.FILE;
      return Optional.of(new DiskFile(place, kind, seen.size(), seen.lastModifiedTime()));
    } catch (IOException gone) {
      return Optional.empty();
    }
  }

  public long micros() {
    return modified.to(TimeUnit.MICROSECONDS);
  }

  /** For a link, its text. */
  public byte[] content() {
    return kind == Kind.LINK
        ? Disk.unchecked(() -> Files.readSymbolicLink(place)).toString().getBytes(UTF_8)
        : Disk.bytes(place);
  }

  public String id() {
    return kind == Kind.LINK ? Digests.blob(content()) : Digests.blob(place, size);
  }

  /** The content that has this id, if at most its line ends set it apart from this file's. */
  public Optional<byte[]> contentAs(String id) {
    if (size > SMALL_BYTES) {
      return Optional.empty();
    }
    String text = new String(content(), ISO_8859_1);
    String unix = text.replace("\r\n", "\n");
    return (text.contains("\0")
            ? Stream.of(text)
            : Stream.of(text, unix, unix.replace("\n", "\r\n")))
        .map(form -> form.getBytes(ISO_8859_1))
        .filter(form -> Digests.blob(form).equals(id))
        .findFirst();
  }
}
