package warpeval.evidence.input;

/** Bounds far above real profiles, so that a broken or hostile file is refused early. */
public final class InputLimits {
  static final long BYTES = 64L << 30;

  /** Real traces unpack to about 30 times their size. */
  static final int GZIP_RATIO = 300;

  static final long BYTES_AT_ANY_RATIO = 64L << 20;

  /** Of a line, a JSON string, or one JSON record. */
  static final int CHARACTERS = 4 << 20;

  public static final int NESTING = 200;
  public static final int NAME_CHARACTERS = 4000;

  private static final int WITH_FOLDERS = 100;
  private static final int BRIEF_CHARACTERS = 240;

  private InputLimits() {}

  /** A name as it is kept. */
  public static String name(String text) {
    return Shortening.inTheMiddle(text, NAME_CHARACTERS);
  }

  /** A value from a file, as a message or a table shows it. */
  public static String brief(String text) {
    return Shortening.foldersFirst(text, WITH_FOLDERS, BRIEF_CHARACTERS);
  }
}
