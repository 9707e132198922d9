package warpeval.validate.read;

/** The memory that some JSON files may take together, as trees. */
public final class JsonMemoryLimit {
  public static final int VALUES = 500_000;
  static final int CHARACTERS = 32 << 20;

  /** Stage 1 may journal 5,000 matches, with over 100 values for each. */
  private static final int JOURNAL_VALUES = 1_000_000;

  /** An object takes more memory than a number, and can break its schema in many ways. */
  private static final int VALUES_OF_AN_OBJECT = 4;

  private final int fileBytes;
  private long characters = CHARACTERS;
  private long values;

  private JsonMemoryLimit(int fileBytes, int values) {
    this.fileBytes = fileBytes;
    this.values = values;
  }

  static JsonMemoryLimit forRecords() {
    return new JsonMemoryLimit(Limits.FILE_BYTES, VALUES);
  }

  static JsonMemoryLimit forJournal() {
    return new JsonMemoryLimit(CHARACTERS, JOURNAL_VALUES);
  }

  boolean admits(long bytes) {
    return bytes <= Math.min(fileBytes, characters);
  }

  /** Whether the text still fits. If so, its room is taken. */
  boolean take(String text) {
    long needed =
        Math.max(
            text.chars()
                .mapToLong(
                    next -> next == '{' ? VALUES_OF_AN_OBJECT : next == ',' || next == '[' ? 1 : 0)
                .sum(),
            text.chars().filter(next -> next == '\n').count());
    characters -= text.length();
    boolean fits = needed <= values;
    values -= fits ? needed : 0;
    return fits;
  }
}
