package warpeval.evidence.input;

import java.util.Arrays;
import java.util.SplittableRandom;

/** Millions of rows of a few longs each, with no object per row and no array to regrow. */
public final class LongRows {
  private static final int SHIFT = 12;
  private static final int ROWS_PER_BLOCK = 1 << SHIFT;

  private final Input input;
  private final int width;
  private long[][] blocks = {{}};
  private int size;

  public LongRows(Input input, int width) {
    this.input = input;
    this.width = width;
  }

  public int size() {
    return size;
  }

  public long get(int row, int column) {
    return blocks[row >> SHIFT][(row & (ROWS_PER_BLOCK - 1)) * width + column];
  }

  public void set(int row, int column, long value) {
    blocks[row >> SHIFT][(row & (ROWS_PER_BLOCK - 1)) * width + column] = value;
  }

  /** Returns the new row, whose other columns are zero. */
  public int add(long first, long second) {
    int block = size >> SHIFT;
    if (block == blocks.length) {
      blocks = Arrays.copyOf(blocks, 2 * block);
    }
    int length = blocks[block] == null ? 0 : blocks[block].length;
    if ((size & (ROWS_PER_BLOCK - 1)) * width == length) {
      // Only the first block grows in steps, so that a thousand short lists stay small.
      int grown = block > 0 ? ROWS_PER_BLOCK * width : Math.max(4 * width, 2 * length);
      input.keep((long) Long.BYTES * (grown - length));
      blocks[block] = length == 0 ? new long[grown] : Arrays.copyOf(blocks[block], grown);
    }
    set(size, 0, first);
    set(size, 1, second);
    size = Math.incrementExact(size);
    return size - 1;
  }

  /** By the first column rising, then the second falling: an interval precedes those within it. */
  public void sort() {
    sort(0, size - 1, new SplittableRandom(size));
  }

  /** After sorting, the first row that starts with the value, or -1. */
  public int find(long first) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (get(middle, 0) < first) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < size && get(low, 0) == first ? low : -1;
  }

  /** The length that rows of (start, end) cover, counting overlaps once. */
  public long union() {
    sort();
    long covered = 0;
    long reached = Long.MIN_VALUE;
    for (int row = 0; row < size; row++) {
      if (get(row, 1) > reached) {
        covered =
            Math.addExact(covered, Math.subtractExact(get(row, 1), Math.max(get(row, 0), reached)));
        reached = get(row, 1);
      }
    }
    return covered;
  }

  private void sort(int from, int to, SplittableRandom random) {
    while (from < to) {
      int pivot = random.nextInt(from, to + 1);
      long first = get(pivot, 0);
      long second = get(pivot, 1);
      int low = from;
      int high = to;
      while (low <= high) {
        while (compare(low, first, second) < 0) {
          low++;
        }
        while (compare(high, first, second) > 0) {
          high--;
        }
        if (low <= high) {
          swap(low++, high--);
        }
      }
      if (high - from < to - low) {
        sort(from, high, random);
        from = low;
      } else {
        sort(low, to, random);
        to = high;
      }
    }
  }

  private int compare(int row, long first, long second) {
    long own = get(row, 0);
    return own != first ? Long.compare(own, first) : Long.compare(second, get(row, 1));
  }

  private void swap(int one, int other) {
    for (int column = 0; column < width; column++) {
      long held = get(one, column);
      set(one, column, get(other, column));
      set(other, column, held);
    }
  }
}
