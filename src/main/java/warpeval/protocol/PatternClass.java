package warpeval.protocol;

/** The kinds of code that are worth a hypothesis. */
public enum PatternClass {
  NEIGHBOURS("1", "neighbours or overlaps among points or boxes"),
  MESH_QUERIES("2", "many points or rays against one mesh"),
  LABELS("3", "labels and graphs"),
  EXPAND_REDUCE("4", "an axis expanded and then reduced"),
  STENCIL("5", "a regular stencil on a dense grid"),
  WINDOWS("5b", "heavy arithmetic over overlapping windows"),
  MUTABLE_STRUCTURE("6", "a mutable structure behind a functional framework"),
  CUDA_CALL("7", "an existing CUDA call"),
  RAGGED_BATCH("8", "many small independent problems in a Python loop"),
  HOST_ITERATION("9", "a long iteration that returns to the host on each step");

  private final String code;
  private final String title;

  PatternClass(String code, String title) {
    this.code = code;
    this.title = title;
  }

  public String code() {
    return code;
  }

  public String title() {
    return title;
  }
}
