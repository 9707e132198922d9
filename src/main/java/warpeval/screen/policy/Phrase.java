package warpeval.screen.policy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A pattern over words. It moves a whole set of positions at once, so no sentence can make it
 * backtrack.
 */
interface Phrase {
  /** Where a match can end, given where it may start; bit i is the gap before word i. */
  long ends(Words words, long starts);

  default boolean isIn(Words words) {
    return ends(words, words.everyPosition()) != 0;
  }

  default boolean isAll(Words words) {
    return longestAt(words, 0) == words.size();
  }

  default boolean opens(Words words) {
    return ends(words, 1L) != 0;
  }

  default boolean closes(Words words) {
    return (ends(words, words.everyPosition()) >>> words.size() & 1) != 0;
  }

  /** The end of the longest match that starts there, or -1. */
  default int longestAt(Words words, int start) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(ends(words, 1L << start));
  }

  /** Where the first match at or after {@code from} starts, or -1. */
  default int indexIn(Words words, int from) {
    if (isIn(words)) {
      for (int start = from; start < words.size(); start++) {
        if (ends(words, 1L << start) != 0) {
          return start;
        }
      }
    }
    return -1;
  }

  /** Any one word that passes a test. */
  record Word(Predicate<String> test) implements Phrase {
    @Override
    public long ends(Words words, long starts) {
      long ends = 0;
      for (long left = starts & words.everyPosition(); left != 0; left &= left - 1) {
        int at = Long.numberOfTrailingZeros(left);
        ends |= test.test(words.get(at)) ? 2L << at : 0;
      }
      return ends;
    }
  }

  /** One of a set of words. */
  record Listed(Set<String> forms) implements Phrase {
    @Override
    public long ends(Words words, long starts) {
      return new Word(forms::contains).ends(words, starts);
    }
  }

  record Sequence(List<Phrase> parts) implements Phrase {
    @Override
    public long ends(Words words, long starts) {
      long ends = starts;
      for (int i = 0; i < parts.size() && ends != 0; i++) {
        ends = parts.get(i).ends(words, ends);
      }
      return ends;
    }
  }

  /** Alternatives. Those that begin with a listed word are looked up by it, without that word. */
  record Choice(Map<String, List<Phrase>> byFirstWord, List<Phrase> others) implements Phrase {
    @Override
    public long ends(Words words, long starts) {
      long ends = 0;
      for (long left = starts & words.everyPosition(); left != 0; left &= left - 1) {
        int at = Long.numberOfTrailingZeros(left);
        List<Phrase> rests = byFirstWord.getOrDefault(words.get(at), List.of());
        for (int i = 0; i < rests.size(); i++) {
          ends |= rests.get(i).ends(words, 2L << at);
        }
      }
      for (int i = 0; i < others.size(); i++) {
        ends |= others.get(i).ends(words, starts);
      }
      return ends;
    }
  }

  /** From none to {@code most} of a phrase. */
  record Repeat(Phrase part, int most) implements Phrase {
    @Override
    public long ends(Words words, long starts) {
      long ends = starts;
      long fresh = starts;
      for (int i = 0; i < most && fresh != 0; i++) {
        fresh = part.ends(words, fresh) & ~ends;
        ends |= fresh;
      }
      return ends;
    }
  }

  /** Consumes nothing, and keeps the positions at which a phrase does not start. */
  record Unless(Phrase part) implements Phrase {
    @Override
    public long ends(Words words, long starts) {
      long kept = starts;
      for (long left = part.ends(words, starts) == 0 ? 0 : starts; left != 0; left &= left - 1) {
        long start = Long.lowestOneBit(left);
        kept &= part.ends(words, start) == 0 ? -1 : ~start;
      }
      return kept;
    }
  }
}
