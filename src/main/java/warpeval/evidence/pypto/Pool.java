package warpeval.evidence.pypto;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One memory of one core. Pools are never added together. Times are simulated cycles. */
final class Pool {
  final String name;
  final List<Buffer> buffers = new ArrayList<>();
  long peak;
  long peakCycle;
  long highWaterMark;
  long spills;
  long evictedBytes;
  long writtenBytes;
  long copyCycles;
  long rearrangements;
  long failures;
  long fragmentedFailures;
  @Nullable Long capacity;

  private long live;
  private long step;
  private long peakStep;

  /** A buffer's lifetime. Steps count the pool's events, since many share a cycle. */
  static final class Buffer {
    final Pool pool;
    final long id;
    final long size;
    final long start;
    long end;
    boolean leftOpen;
    private final long firstStep;
    private long lastStep = Long.MAX_VALUE;

    private Buffer(Pool pool, long id, long size, long start) {
      this.pool = pool;
      this.id = id;
      this.size = size;
      this.start = start;
      firstStep = ++pool.step;
    }

    void close(long cycle) {
      end = Math.max(start, cycle);
      lastStep = ++pool.step;
      pool.live -= size;
    }

    long cycles() {
      return end - start;
    }

    BigInteger byteCycles() {
      return BigInteger.valueOf(size).multiply(BigInteger.valueOf(cycles()));
    }
  }

  Pool(String name) {
    this.name = name;
  }

  Buffer allocate(long id, long size, long cycle) {
    var buffer = new Buffer(this, id, size, cycle);
    buffers.add(buffer);
    live = Math.addExact(live, size);
    if (live > peak) {
      peak = live;
      peakCycle = cycle;
      peakStep = step;
    }
    return buffer;
  }

  void reach(long address) {
    highWaterMark = Math.max(highWaterMark, address);
  }

  Stream<Buffer> atPeak() {
    return buffers.stream().filter(each -> each.firstStep <= peakStep && peakStep < each.lastStep);
  }

  BigInteger byteCycles() {
    return buffers.stream().map(Buffer::byteCycles).reduce(BigInteger.ZERO, BigInteger::add);
  }
}
