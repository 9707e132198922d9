package warpeval.evidence.input;

import warpeval.io.Hashes;

/**
 * Shortens a name and keeps both its ends, since profilers put the function at either. A digest of
 * the whole stands in the gap, so that names which differ only there stay apart.
 */
final class Shortening {
  private static final int DIGEST = 8;
  private static final int GAP = DIGEST + 2;

  private Shortening() {}

  /** Past {@code wanted} characters a path loses its outer folders, and past {@code most} more. */
  static String foldersFirst(String text, int wanted, int most) {
    int head = nextSeparator(text, 0) + 1;
    if (text.length() <= wanted || head == 0) {
      return inTheMiddle(text, most);
    }
    int last = Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\'));
    int fitting = Math.max(head, text.length() - (wanted - head - GAP));
    int tail = nextSeparator(text, Math.min(fitting, last));
    boolean helps = tail - head > GAP && head + GAP + text.length() - tail <= most;
    return helps ? without(text, head, tail) : inTheMiddle(text, most);
  }

  /** The start gets more room, since a kernel's name comes there, before its long list of types. */
  static String inTheMiddle(String text, int most) {
    if (text.length() <= most) {
      return text;
    }
    int kept = most - GAP;
    int head = kept * 3 / 5;
    return without(text, head, text.length() - (kept - head));
  }

  private static String without(String text, int from, int to) {
    return text.substring(0, Character.isLowSurrogate(text.charAt(from)) ? from - 1 : from)
        + "…"
        + Hashes.of(text).substring(0, DIGEST)
        + "…"
        + text.substring(Character.isLowSurrogate(text.charAt(to)) ? to + 1 : to);
  }

  private static int nextSeparator(String text, int from) {
    for (int at = from; at < text.length(); at++) {
      if (text.charAt(at) == '/' || text.charAt(at) == '\\') {
        return at;
      }
    }
    return -1;
  }
}
