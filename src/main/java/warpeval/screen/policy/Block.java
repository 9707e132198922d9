package warpeval.screen.policy;

/**
 * A heading, paragraph, list item or table row.
 *
 * @param depth a heading's level, or an item's indentation
 * @param text with its line breaks; a row's cells are separated by bars
 */
record Block(Kind kind, int line, int depth, String text) {
  enum Kind {
    HEADING,
    PARAGRAPH,
    QUOTATION,
    ITEM,
    ROW
  }
}
