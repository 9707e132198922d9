package warpeval.evidence.packet;

import warpeval.evidence.input.Input;

/** Reads one format. A new one takes a class like this, and a line in {@code Importers}. */
public interface Importer {
  /** The packet's {@code format}. */
  String format();

  /** What a user would call such a file. */
  String title();

  boolean recognises(Input input);

  void read(Input input, Draft draft);
}
