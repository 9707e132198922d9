package warpeval.screen.policy;

import java.util.List;

/**
 * One sentence, or what a table cell or an answer amounts to as a sentence.
 *
 * @param quote the words as written
 * @param text the words to parse
 * @param aside the rest of its row
 * @param frame the headings and lead-ins that it stands under, outermost first
 * @param section the same for passages with no heading between them
 * @param paragraph the first line of its paragraph, item or row
 * @param secondHand in a block quotation or an unticked task, so perhaps not the project's word
 */
record Passage(
    int line,
    String quote,
    String text,
    String aside,
    List<String> frame,
    int section,
    int paragraph,
    boolean secondHand) {

  Passage reworded(String newQuote, String newText) {
    return new Passage(line, newQuote, newText, aside, frame, section, paragraph, secondHand);
  }
}
