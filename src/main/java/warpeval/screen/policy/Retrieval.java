package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import warpeval.protocol.facts.Bearing;
import warpeval.protocol.target.Source;

/** Cuts a document into passages, and scores those that may bear on a gate. */
record Retrieval(Place place, SeamNames seams) {
  private static final int MOST_QUOTED = 360;
  private static final int MOST_INTRODUCTION = 140;
  private static final int NAMES_SEAM = 3;
  private static final String GAP = " … ";
  private static final Pattern INTRODUCES = Pattern.compile("[:?？…][*_]*+\\s*+$");

  /** A box to tick, or a label with a blank, a hint or a version after it. */
  private static final Pattern FORM_FIELD =
      Pattern.compile(
          "(?:%s)?(?:\\[[ xX]].*|[^:]{1,60}+:[*_ ]*+(?:\\[e\\.?g.*|<.*>|v?\\d++\\.[\\d.x+]++)?)"
              .formatted(ProseBlock.BULLET));

  List<Lead> in(ProseSection section) {
    List<Lead> leads = new ArrayList<>();
    String heading = cut(section.heading(), MOST_INTRODUCTION);
    String introduction = heading;
    boolean introduced = true;
    for (ProseBlock block : section.blocks()) {
      List<ProseBlock.Piece> pieces = block.prose() ? block.pieces() : List.of();
      String before = introduced || block.isListed() ? introduction : "";
      for (List<ProseBlock.Piece> passage : passages(pieces)) {
        lead(heading, before, passage, pieces).ifPresent(leads::add);
      }
      introduced = !pieces.isEmpty() && INTRODUCES.matcher(block.text()).find();
      if (!block.isListed()) {
        introduction =
            introduced ? cut(pieces.get(pieces.size() - 1).text(), MOST_INTRODUCTION) : heading;
      }
    }
    if (section.blocks().isEmpty()) {
      List<ProseBlock.Piece> alone = List.of(new ProseBlock.Piece(section.line(), heading));
      lead("", "", alone, alone).ifPresent(leads::add);
    }
    return leads;
  }

  /** For a document that must be shown, although nothing in it stands out. */
  Lead opening(Document document) {
    String text = document.text().stripTrailing();
    int blank = text.length() - text.stripLeading().length();
    int line = 1 + ProseBlock.lineBreaks(text.substring(0, blank));
    Relevance relevance = Relevance.of(Cues.in(text));
    return new Lead(
        place,
        Source.at(place.name(), line, cut(ProseBlock.oneLine(text), MOST_QUOTED)),
        relevance.isOnTopic() ? relevance.bearing() : Bearing.NONE,
        place.home(),
        0);
  }

  /** Runs of whole sentences that fit a quotation. */
  private static List<List<ProseBlock.Piece>> passages(List<ProseBlock.Piece> pieces) {
    List<List<ProseBlock.Piece>> passages = new ArrayList<>();
    int room = 0;
    for (ProseBlock.Piece whole : pieces) {
      for (int from = 0, to; from < whole.text().length(); from = to) {
        to = end(whole.text(), from, MOST_QUOTED);
        if (to - from > room) {
          passages.add(new ArrayList<>());
          room = MOST_QUOTED;
        }
        room -= to - from;
        passages
            .get(passages.size() - 1)
            .add(new ProseBlock.Piece(whole.line(), whole.text().substring(from, to).strip()));
      }
    }
    return passages;
  }

  private Optional<Lead> lead(
      String heading,
      String introduction,
      List<ProseBlock.Piece> passage,
      List<ProseBlock.Piece> block) {
    List<ProseBlock.Piece> filled =
        passage.stream().filter(piece -> !FORM_FIELD.matcher(piece.text()).matches()).toList();
    String framed = String.join("\n", heading, introduction, ProseBlock.joined(filled));
    Relevance relevance = Relevance.of(Cues.in(framed));
    if (filled.isEmpty() || !relevance.isOnTopic()) {
      return Optional.empty();
    }
    Set<String> named = seams.namedIn(framed);
    Optional<ProseBlock.Piece> telling =
        filled.stream()
            .max(Comparator.comparingInt(piece -> topic(piece.text())))
            .filter(piece -> topic(piece.text()) > 0);
    boolean answers = topic(introduction) > 0;
    if (!(relevance.isWorthShowing(place) || place.isUsers() || !named.isEmpty())
        || (telling.isEmpty() && !answers)) {
      return Optional.empty();
    }
    ProseBlock.Piece cited = telling.orElse(filled.get(0));
    boolean needsIntroduction =
        answers || INTRODUCES.matcher(introduction).find() || ProseBlock.isListed(cited.text());
    String quote = quote(needsIntroduction ? introduction : "", passage, block);
    boolean ofSeam = relevance.bearing().isAboutOneSeam() && named.size() == 1;
    int nearness = (named.isEmpty() ? 0 : NAMES_SEAM) + (place.home().isEmpty() ? 0 : 1);
    return Optional.of(
        new Lead(
            place,
            Source.at(place.name(), cited.line(), quote),
            relevance.bearing(),
            ofSeam ? named.iterator().next() : place.home(),
            relevance.score() + place.weight() + nearness));
  }

  private static int topic(String text) {
    return Relevance.of(Cues.in(text)).topic();
  }

  /** A gap marks each place where the block goes on. */
  private static String quote(
      String introduction, List<ProseBlock.Piece> passage, List<ProseBlock.Piece> block) {
    boolean opens = introduction.isEmpty() && passage.get(0).equals(block.get(0));
    boolean closes = passage.contains(block.get(block.size() - 1));
    return ((opens ? "" : introduction + GAP) + ProseBlock.joined(passage) + (closes ? "" : GAP))
        .strip();
  }

  private static String cut(String text, int most) {
    return text.length() <= most ? text : text.substring(0, end(text, 0, most)) + "…";
  }

  /** At a space if there is one, and never within a character. */
  private static int end(String text, int from, int most) {
    if (text.length() - from <= most) {
      return text.length();
    }
    int space = text.substring(from, from + most).lastIndexOf(' ');
    int end = from + (space > 0 ? space : most);
    return Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end;
  }
}
