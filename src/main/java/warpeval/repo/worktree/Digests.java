package warpeval.repo.worktree;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import warpeval.io.Disk;

/** The names that git and Git LFS give to content. A file is never held in memory. */
public final class Digests {
  private Digests() {}

  public static String blob(byte[] content) {
    return HexFormat.of().formatHex(blobOfSize(content.length).digest(content));
  }

  public static String blob(Path file, long size) {
    return of(file, blobOfSize(size));
  }

  static String lfs(Path file) {
    return of(file, digest("SHA-256"));
  }

  private static MessageDigest blobOfSize(long size) {
    MessageDigest digest = digest("SHA-1");
    digest.update(("blob " + size + "\0").getBytes(UTF_8));
    return digest;
  }

  private static String of(Path file, MessageDigest digest) {
    try (InputStream in = Files.newInputStream(file);
        var out = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
      in.transferTo(out);
    } catch (IOException e) {
      throw Disk.failureAt(file, e);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static MessageDigest digest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
