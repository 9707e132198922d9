package warpeval.journal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import warpeval.io.Disk;
import warpeval.io.UserError;

/** One command's right to write a journal. The system gives it back if the process dies. */
final class JournalLock implements AutoCloseable {
  /** Long enough to outlast a {@code status} that is only looking. */
  private static final Duration PATIENCE = Duration.ofMillis(300);

  /** Closing any channel on a file drops this process's lock on it, so it is never opened twice. */
  private static final Set<Path> HELD = new HashSet<>();

  private final Path file;
  private final FileChannel channel;

  private JournalLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static JournalLock take(Path journal) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    do {
      Optional<JournalLock> lock = attempt(beside(journal), false);
      if (lock.isPresent()) {
        return lock.get();
      }
      LockSupport.parkNanos(PATIENCE.toNanos() / 10);
    } while (System.nanoTime() < deadline);
    throw new UserError(
        "Another command is working on this evaluation. Wait for it, or look at it with `status`.");
  }

  /** It writes nothing, so it also works on a disk that is full or read-only. */
  static synchronized boolean isTaken(Path journal) {
    if (!Files.exists(beside(journal))) {
      return false;
    }
    Optional<JournalLock> look = attempt(beside(journal), true);
    look.ifPresent(JournalLock::close);
    return look.isEmpty();
  }

  private static synchronized Optional<JournalLock> attempt(Path file, boolean shared) {
    if (HELD.contains(file)) {
      return Optional.empty();
    }
    Set<StandardOpenOption> options =
        shared
            ? Set.of(StandardOpenOption.READ)
            : Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    var lock = new JournalLock(file, Disk.unchecked(() -> FileChannel.open(file, options)));
    if (Disk.unchecked(() -> lock.channel.tryLock(0, Long.MAX_VALUE, shared) == null)) {
      lock.close();
      return Optional.empty();
    }
    HELD.add(file);
    return Optional.of(lock);
  }

  private static Path beside(Path journal) {
    return journal.resolveSibling("lock");
  }

  @Override
  public void close() {
    synchronized (JournalLock.class) {
      HELD.remove(file);
      try {
        channel.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
