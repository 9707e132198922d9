package warpeval.screen;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import warpeval.repo.SourceTree;

/** Works through a list on every core, with a worker of its own for each thread. */
final class Workers {
  /** Room to recurse over the tallest tree that the parser allows. */
  private static final long STACK_BYTES = 32L << 20;

  private static final int MAX_THREADS = 4;

  /** A syntax tree can take fifty times the bytes of its file. */
  private static final long BATCH_BYTES = 2 << 20;

  private Workers() {}

  /** Runs of files, in order, whose trees fit in memory at the same time. */
  static List<List<String>> batches(SourceTree tree, Collection<String> paths) {
    List<List<String>> batches = new ArrayList<>();
    long bytes = 0;
    for (String path : paths) {
      long size = sizeOf(tree, path);
      if (batches.isEmpty() || bytes + size > BATCH_BYTES) {
        batches.add(new ArrayList<>());
        bytes = 0;
      }
      batches.get(batches.size() - 1).add(path);
      bytes += size;
    }
    return batches;
  }

  private static long sizeOf(SourceTree tree, String path) {
    try {
      return tree.size(path);
    } catch (UncheckedIOException namedWhenItIsRead) {
      return 0;
    }
  }

  /** The results are in the order of the items. */
  static <T, R> List<R> map(List<T> items, Supplier<Function<T, R>> newWorker) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    AtomicInteger next = new AtomicInteger();
    Runnable work =
        () -> {
          Function<T, R> worker = newWorker.get();
          for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
            results.set(i, worker.apply(items.get(i)));
          }
        };
    int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
    List<FutureTask<Boolean>> tasks = new ArrayList<>();
    while (tasks.size() < Math.min(threads, items.size())) {
      FutureTask<Boolean> task = new FutureTask<>(work, true);
      new Thread(null, task, "screen", STACK_BYTES).start();
      tasks.add(task);
    }
    tasks.forEach(Workers::await);
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  private static void await(FutureTask<Boolean> task) {
    try {
      task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while reading the source", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new IllegalStateException("Reading the source failed", e.getCause());
    }
  }
}
