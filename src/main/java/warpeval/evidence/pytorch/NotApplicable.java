package warpeval.evidence.pytorch;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;

/** Turns the bare {@code N/A} of old traces into {@code NaN}, which the JSON parser accepts. */
final class NotApplicable extends FilterReader {
  private boolean inString;
  private boolean escaped;

  /** How much of a bare N/A has just gone by. */
  private int matched;

  NotApplicable(Reader text) {
    super(text);
  }

  @Override
  public int read(char[] into, int offset, int length) throws IOException {
    int got = super.read(into, offset, length);
    for (int at = offset; at < offset + got; at++) {
      char next = into[at];
      if (inString) {
        inString = escaped || next != '"';
        escaped = !escaped && next == '\\';
      } else if (matched == 1 && next == '/') {
        into[at] = 'a';
        matched = 2;
      } else {
        if (matched == 2 && next == 'A') {
          into[at] = 'N';
        }
        inString = next == '"';
        matched = next == 'N' ? 1 : 0;
      }
    }
    return got;
  }
}
