package warpeval.validate.read;

import warpeval.validate.page.Rows;

/** The records that a cell belongs to when its row names no case. */
public enum Side {
  ANY("record"),
  BASELINE("baseline record"),
  ROUTE("record of an in-project route"),
  IN_PROJECT("in-project record"),
  WARP("Warp record");

  private final String words;

  Side(String words) {
    this.words = words;
  }

  public static Side of(Rows.Role role) {
    return switch (role) {
      case BASELINE -> BASELINE;
      case ROUTE -> ROUTE;
      case WARP -> WARP;
    };
  }

  /** Whether a route or a case of this tool is Warp's. */
  public static boolean namesWarp(String name) {
    return name.matches("warp([-_].*)?");
  }

  public boolean includes(RawRecord record) {
    return switch (this) {
      case BASELINE -> record.isBaseline();
      case ROUTE -> !record.isWarp() && !record.isBaseline();
      case ANY, IN_PROJECT, WARP -> mayBeNamed(record);
    };
  }

  /** Naming a case cannot make a Warp record a baseline, nor the reverse. */
  public boolean mayBeNamed(RawRecord record) {
    // A record with no timing says nothing of its side; the checks say what else is wrong with it.
    return this == ANY || !record.json().has("timing") || record.isWarp() == (this == WARP);
  }

  public String named(String caseName) {
    return (this == WARP || this == ANY ? this : IN_PROJECT) + " of case `" + caseName + "`";
  }

  @Override
  public String toString() {
    return words;
  }
}
