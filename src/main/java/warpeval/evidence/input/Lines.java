package warpeval.evidence.input;

import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;
import warpeval.io.UserError;

/** The lines of a file, one at a time, however they end. */
public final class Lines {
  private final Input input;
  private final Reader reader;
  private final char[] buffer = new char[1 << 14];
  private int at;
  private int filled;
  private long number;
  private boolean unfinished;

  /** What is done with each line. */
  public interface Handler {
    void accept(String line, Lines lines) throws IOException;
  }

  private Lines(Input input, Reader reader) {
    this.input = input;
    this.reader = reader;
  }

  public static void each(Input input, Handler handler) {
    try (Reader reader = input.characters()) {
      var lines = new Lines(input, reader);
      for (String line = lines.next(); line != null; line = lines.next()) {
        // Part of a line from a gzip stream that stopped short may still look like a whole one.
        if (!(lines.unfinished && input.isCutOff())) {
          handler.accept(line, lines);
        }
      }
    } catch (IOException e) {
      throw input.unreadable(e);
    }
  }

  public long number() {
    return number;
  }

  /** Whether the file ends within this line. */
  public boolean isUnfinished() {
    return unfinished;
  }

  public UserError error(String problem) {
    return input.errorAt(number, problem);
  }

  /** A line that cannot be read is an error, unless the file was cut off within it. */
  public void reject(String problem) {
    if (!unfinished) {
      throw error(problem);
    }
    input.markCutOff();
  }

  /** The line, and as many more as it takes to close a quoted cell. */
  String withQuotesClosed(String line) throws IOException {
    var record = new StringBuilder(line);
    boolean open = hasOddQuotes(line);
    while (open) {
      String more = next();
      if (more == null) {
        unfinished = true;
        break;
      }
      requireShort(record.append('\n').append(more));
      open = !hasOddQuotes(more);
    }
    return record.toString();
  }

  private static boolean hasOddQuotes(String line) {
    return line.chars().filter(each -> each == '"').count() % 2 == 1;
  }

  private @Nullable String next() throws IOException {
    if (!available()) {
      return null;
    }
    number++;
    var line = new StringBuilder();
    while (available()) {
      int from = at;
      while (at < filled && buffer[at] != '\n' && buffer[at] != '\r') {
        at++;
      }
      requireShort(line.append(buffer, from, at - from));
      if (at < filled) {
        if (buffer[at++] == '\r' && available() && buffer[at] == '\n') {
          at++;
        }
        return line.toString();
      }
    }
    unfinished = true;
    return line.toString();
  }

  private void requireShort(StringBuilder line) {
    if (line.length() > InputLimits.CHARACTERS) {
      throw error(
          "the line is longer than "
              + InputLimits.CHARACTERS
              + " characters. Check its line ends.");
    }
  }

  private boolean available() throws IOException {
    if (at == filled) {
      filled = Math.max(0, reader.read(buffer));
      at = 0;
    }
    return at < filled;
  }
}
