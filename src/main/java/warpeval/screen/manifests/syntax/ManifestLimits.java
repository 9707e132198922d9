package warpeval.screen.manifests.syntax;

/** The work that all the manifests of a target may take together. */
public final class ManifestLimits {
  private static final int MAX_FILES = 1000;
  private static final long MAX_BYTES = 32 << 20;
  private static final int MAX_ENTRIES = 100_000;
  private static final long MAX_SEARCHED = 500_000_000;

  private int files;
  private long bytes;
  private int entries;
  private long searched;

  /** Ends the reading of a file. The message continues a sentence that starts with its name. */
  public static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public Exceeded(String limit) {
      super("is past the limit of " + limit, null, false, false);
    }
  }

  public void open(long size, int mostMebibytes) {
    if (size > (long) mostMebibytes << 20) {
      throw new Exceeded(mostMebibytes + " MiB for such a manifest");
    }
    if (files == MAX_FILES || bytes + size > MAX_BYTES) {
      throw new Exceeded(MAX_FILES + " manifests and " + (MAX_BYTES >> 20) + " MiB in all");
    }
    files++;
    bytes += size;
  }

  public void entry() {
    if (++entries > MAX_ENTRIES) {
      throw new Exceeded(MAX_ENTRIES + " entries in all manifests");
    }
  }

  /** Whether a text may still be searched for the line of an entry, which is only a courtesy. */
  boolean maySearch(String text) {
    searched += text.length();
    return searched <= MAX_SEARCHED;
  }
}
