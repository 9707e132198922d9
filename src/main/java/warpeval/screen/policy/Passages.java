package warpeval.screen.policy;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.screen.policy.Block.Kind;
import warpeval.screen.text.Quotes;

/** Turns blocks into sentences that can each be read alone. */
final class Passages {
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_PASSAGES = 20_000;
  private static final int MAX_BLOCK_LENGTH = 8000;

  /** Lead-ins are read again for each sentence under them. */
  private static final int MAX_LEAD_INS = 20;

  private static final int MAX_LEAD_LENGTH = 1000;
  private static final int MAX_CELLS = 12;

  /** Each search stops at the next opener, or a run of openers would be searched once for each. */
  private static final Pattern MARKUP =
      Pattern.compile(
          "~~[^~]{1,400}+~~|<(del|s)>(?:(?!<del>)(?!<s>).){0,400}?</\\1>|<!--(?:(?!<!--).){0,400}?-->|\\]\\([^)\\]\\n"
              + "]{0,400}+\\)|</?[a-zA-Z][^<>\\n"
              + "]{0,400}+>|https?://\\S*[^\\s.,)]"
              + "|:\\w{1,12}+:(?=`)|\\[!\\w++\\]|[*\\[\\]]|(?<!\\w)_++|(?<!_)_++(?!\\w)");

  private static final Pattern SENTENCE_END =
      Pattern.compile(
          "[.!?](?<!e\\.g\\.|i\\.e\\.|\\bvs\\.|\\bcf\\.|etc\\.(?=\\))|approx\\.)[\"”')]*+\\s++");
  private static final Phrase VERDICT = Grammar.phrase("verdict");
  private static final Phrase UNFINISHED = Grammar.phrase("unfinished");
  private static final Phrase LIST_VERDICT = Grammar.phrase("list-verdict");
  private static final Phrase PLACEHOLDER = Grammar.phrase("placeholder");
  private static final Phrase FINITE = Grammar.phrase("auxiliary");
  private static final Phrase REFUSAL = Grammar.phrase("refusal");
  private static final Phrase CONSENT = Grammar.phrase("consent");
  private static final Phrase CALLOUT = Grammar.phrase("callout");

  private final List<Passage> passages = new ArrayList<>();
  private final Deque<Block> headings = new ArrayDeque<>();
  private final Deque<Block> leadIns = new ArrayDeque<>();
  private List<String> columns = List.of();
  private int section;

  private Passages() {}

  static List<Passage> of(Document document, Unread unread) {
    String text = document.text();
    if (text.length() > MAX_CHARACTERS) {
      unread.add(document.name(), "read in part: larger than " + (MAX_CHARACTERS >> 20) + " MiB");
      text = text.substring(0, text.lastIndexOf('\n', MAX_CHARACTERS) + 1);
    }
    var reader = new Passages();
    for (Block block : Outline.of(new Document(document.name(), text))) {
      if (reader.passages.size() >= MAX_PASSAGES) {
        unread.add(document.name(), "read in part: more than " + MAX_PASSAGES + " sentences");
        break;
      }
      if (block.text().length() > MAX_BLOCK_LENGTH
          && Topic.hasPolicyMatter(Topic.of(block.text().substring(MAX_BLOCK_LENGTH)))) {
        unread.add(
            document.name(),
            "read in part: a paragraph of more than " + MAX_BLOCK_LENGTH + " characters");
      }
      reader.read(block);
    }
    return Answers.join(reader.passages);
  }

  private void read(Block block) {
    String raw = block.text().substring(0, Math.min(block.text().length(), MAX_BLOCK_LENGTH));
    String text = MARKUP.matcher(raw).replaceAll("");
    if (block.kind() == Kind.ROW) {
      readRow(block, Stream.of(text.split("\\|", -1)).limit(MAX_CELLS).map(String::strip).toList());
      return;
    }
    columns = List.of();
    if (block.kind() == Kind.HEADING) {
      section++;
      leadIns.clear();
      headings.removeIf(outer -> outer.depth() >= block.depth());
      // A heading stands under itself, so that "Option B: no GPU" is as tentative as what follows.
      headings.add(
          new Block(
              Kind.HEADING, block.line(), block.depth(), Quotes.cut(text, MAX_LEAD_LENGTH, "")));
      readSentences(block, text);
      return;
    }
    // A lead-in governs the list or quotation after it, or else the one paragraph after it.
    int depth = block.kind() == Kind.PARAGRAPH ? -1 : block.depth();
    leadIns.removeIf(outer -> outer.depth() >= depth && outer.kind() != Kind.PARAGRAPH);
    String last = readSentences(block, text);
    if (block.kind() == Kind.PARAGRAPH) {
      leadIns.clear();
    }
    boolean leads = block.kind() == Kind.ITEM || last.endsWith(":") || !last.matches(".*[.!?\"”)]");
    if (leads && leadIns.size() < MAX_LEAD_INS) {
      leadIns.add(
          new Block(block.kind(), block.line(), depth, Quotes.cut(last, MAX_LEAD_LENGTH, "")));
    }
  }

  /** Returns the block's last sentence. */
  private String readSentences(Block block, String text) {
    boolean secondHand =
        block.text().startsWith("[ ]")
            || (block.kind() == Kind.QUOTATION && !CALLOUT.opens(Words.of(block.text())));
    Matcher end = SENTENCE_END.matcher(text);
    String sentence = "";
    int line = block.line();
    for (int from = 0, to; from < text.length(); from = to) {
      to = end.find() ? end.end() : text.length();
      String written = text.substring(from, to);
      sentence = written.strip().replace('\n', ' ');
      var passage =
          new Passage(line, sentence, sentence, "", frame(), section, block.line(), secondHand);
      passages.add(from == 0 && block.kind() == Kind.ITEM ? completed(passage) : passage);
      line += (int) written.chars().filter(c -> c == '\n').count();
    }
    return sentence;
  }

  /** Joins an item to the lead-in that it continues, or that passes a verdict on it. */
  private Passage completed(Passage item) {
    if (item.frame().isEmpty() || !Topic.hasPolicyMatter(Topic.of(item.text()))) {
      return item;
    }
    String lead = item.frame().get(item.frame().size() - 1).replaceFirst("(?<![:.])[:.]++$", "");
    Words words = Words.of(lead);
    String quote = lead + ": " + item.quote();
    if (LIST_VERDICT.isAll(words) && !FINITE.isIn(Words.of(item.text().split("[,;:(—]", 2)[0]))) {
      return item.reworded(quote, quote);
    }
    int slot = PLACEHOLDER.indexIn(words, 0);
    if (slot >= 0 && !FINITE.isIn(Words.of(item.text()))) {
      Words after = words.from(PLACEHOLDER.longestAt(words, slot));
      return item.reworded(
          quote,
          words.slice(0, slot)
              + " "
              + item.text().replaceFirst("(?:[;,.]| and| or){1,3}$", "")
              + " "
              + after);
    }
    return UNFINISHED.closes(words) ? item.reworded(quote, lead + " " + item.text()) : item;
  }

  private void readRow(Block row, List<String> cells) {
    String quote = String.join(" | ", cells);
    boolean first = columns.isEmpty();
    for (int i = 1; i < cells.size(); i++) {
      String column = i < columns.size() ? columns.get(i) : "";
      String label = cells.get(0);
      String cell = cells.get(i);
      String text = label + (label.endsWith("?") ? " " : ": ") + cell;
      if (!label.endsWith("?") && VERDICT.opens(Words.of(cell))) {
        text = label + " " + column.replace("?", "") + ": " + cell;
      }
      var others = new ArrayList<>(cells.subList(1, cells.size()));
      others.remove(i - 1);
      var frame = new ArrayList<>(frame());
      frame.add(column.replace("?", ""));
      String aside = Quotes.cut(String.join(" ; ", others), MAX_LEAD_LENGTH, "");
      for (String sentence : sentencesOf(text)) {
        passages.add(
            new Passage(row.line(), quote, sentence, aside, frame, section, row.line(), false));
      }
    }
    if (!first) {
      readAsBannedItem(row, cells);
    }
    columns = first ? cells : columns;
  }

  /** A table under "Never use these:" lists them in its first column. */
  private void readAsBannedItem(Block row, List<String> cells) {
    List<String> frame = frame();
    String rest = String.join(" ; ", cells.subList(1, cells.size()));
    var item =
        new Passage(
            row.line(), cells.get(0), cells.get(0), rest, frame, section, row.line(), false);
    Passage completed = completed(item);
    if (!completed.equals(item)
        && REFUSAL.isIn(Words.of(frame.get(frame.size() - 1)))
        && !CONSENT.isIn(Words.of(rest))) {
      passages.add(completed);
    }
  }

  private static List<String> sentencesOf(String text) {
    return SENTENCE_END
        .matcher(text)
        .replaceAll("$0\n")
        .lines()
        .map(String::stripTrailing)
        .toList();
  }

  private List<String> frame() {
    return Stream.concat(headings.stream(), leadIns.stream()).map(Block::text).toList();
  }
}
