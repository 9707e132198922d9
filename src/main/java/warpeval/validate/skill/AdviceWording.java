package warpeval.validate.skill;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import warpeval.validate.page.Text;

/** Finds wording that recommends, ranks or names a winner. */
final class AdviceWording {
  private static final Pattern QUOTATION =
      Pattern.compile("\"[^\"]*\"|“[^“”]*”|«[^«»]*»|(?<!\\S)['‘].{0,500}?['’](?!\\w)");

  private static final String TURN = "but|however|yet|so|although|though|still|except|because";
  private static final String REST_OF_CLAUSE =
      "(?:(?!\\b(?:" + TURN + "|we|I)\\b)[^.;:!?—]){0,120}";
  private static final String FEW_WORDS =
      "(?:(?!(?:" + TURN + "|and|we|I|the|doubt)\\b)\\w+ ){0,4}?";
  private static final String COUNSEL = "(?:recommendations?|rankings?|winners?|advice|verdicts?)";

  /**
   * Says that no advice is given, or reports a question. "Warp is not recommended" does neither.
   */
  private static final Pattern DISCLAIMER =
      any(
          "(?:no|not|without|neither|nor|never|nothing) " + FEW_WORDS + COUNSEL + REST_OF_CLAUSE,
          COUNSEL + "(?: is| are|:) (?:not|none|left to|out of scope|outside)",
          "(?:nothing|neither|none|no) "
              + FEW_WORDS
              + "(?:recommend|rank)(?:s|ed)?"
              + REST_OF_CLAUSE,
          "(?:report|document|evaluation|table|it|this) (?:does not|doesn['’]t|never)"
              + " (?:recommend|rank|advise|name|say)s?"
              + REST_OF_CLAUSE,
          "(?:not|never) (?:recommend|rank)(?:,| or| nor| any\\w*| either| for or)"
              + REST_OF_CLAUSE,
          "(?:not|never) ranked|(?:recommends|ranks) (?:no|nothing|neither)",
          "(?:whether|asked|asks|wants? to know)(?:(?!\\b(?:" + TURN + ")\\b)[^.,;!?—]){0,120}",
          // The target may be such a product.
          "recommendation (?:engine|system|model|service|pipeline)s?");

  private static final String SENTENCE_START = "(?<=^|[.:;!—] |\\bso )";
  private static final String TAKE_UP = "(?:adopt|switch|migrate|ship|merge|go with|stick with)";
  private static final String ACT_ON =
      "(?:adopt|use|choose|pick|prefer|switch|migrate|move|port|ship|merge|keep|stay|stick|avoid"
          + "|go|replace|deploy|integrate|enable|reject|drop)";
  private static final String VARIANT =
      "(?:Warp(?! \\d)|baseline|current code|incumbent|prototype|solution|route)";

  /** What turns the mention of a step into counsel. */
  private static final String URGING =
      "(?:wise|sensible|prudent|best|better|advised|encouraged|urged|makes (?:\\w+ )?sense|next"
          + " step is|(?:no|good|every|little) reason|justif(?:y|ies)|warrants?|argues?"
          + " for|(?:I|we|you) would|you (?:must|need))";

  private static final String TAKING =
      "(?:adopt(?:ing)?|(?:switch|mov|migrat|port)(?:e|ing)? to|go(?:ing)? with|stick(?:ing)?"
          + " with|stay(?:ing)?"
          + " with|keep(?:ing)?|us(?:e|ing)|tak(?:e|ing)|enabl(?:e|ing)|merg(?:e|ing)|choos(?:e|ing))(?:(?<=adopt|adopting|go"
          + " with)|(?: the)? "
          + VARIANT
          + ")";
  private static final String APPROVED =
      "(?:advised|preferred|justified|warranted|sensible|unnecessary|overkill|(?<=not )needed(?!"
          + " (?:to|for|by|at|when)\\b))";

  private static final Pattern ADVICE =
      any(
          "recommend(?:s|ed|ing|ations?)?|(?:in)?advisable|preferable|no-brainer",
          "(?:we|I) (?:would |\\w+ly |therefore"
              + " )?(?:advise|suggest|propose|urge|favou?r|prefer|encourage|endorse)",
          URGING + " (?:\\w+ ){0,3}?" + TAKING,
          TAKING
              + " (?:\\w+ ){0,3}?(?:makes (?:\\w+ )?sense|pays off|is (?:\\w+ )?"
              + APPROVED
              + ")",
          VARIANT
              + " (?:\\w+ )?(?:is|are|seems|looks) (?:not |\\w+ly )?(?:"
              + APPROVED
              + "|a (?:\\w+ )?(?:good|great|poor|bad) (?:fit|choice|option|idea)|the one to)",
          VARIANT
              + " (?:deserves|merits|(?:beats|outclasses) (?:all|every\\w*|the (?:rest|others)))",
          "(?:must|needs? to|that \\w+) be (?:adopted|chosen|preferred)",
          "(?:our|my) (?:advice|suggestion|pick|choice)",
          SENTENCE_START + "(?:verdict|decision|advice|ranking)(?=:|$)",
          "(?:should|ought to)(?: not| \\w+ly| therefore)? (?:"
              + TAKE_UP
              + "|"
              + ACT_ON
              + " (?:\\S+ ){0,4}?"
              + VARIANT
              + ")",
          "should(?: not| \\w+ly)? (?:be|become)"
              + " (?:adopted|chosen|preferred|shipped|merged|avoided|replaced|ported|rejected|enabled"
              + " by default|the default)",
          VARIANT + " (?:\\w+ ){0,2}should(?: not| \\w+ly)? (?:replace|be used|be kept)",
          SENTENCE_START
              + "(?:do not |don['’]t )?(?:adopt|"
              + ACT_ON
              + "(?: to| with| on| for)?(?: the)? "
              + VARIANT
              + ")",
          "consider (?:adopting|switching|migrating|porting|using Warp)",
          "winners?|losers?|winning (?:\\w+ )?(?:option|solution|route|variant|approach)",
          VARIANT + " (?:\\w+ ){0,2}(?:wins|won(?!['’])|loses(?! \\w+ion| \\d))",
          "(?:clear|big|easy|obvious) win|c[ao]mes? out (?:on top|ahead)|the way (?:to go|forward)",
          "(?:best|better|worst|right|wrong|preferred|superior|obvious|top|ideal|optimal|clear|strongest(?="
              + " (?:choice|option))) (?:overall"
              + " )?(?:choice|option|solution|approach|pick|bet|tool)",
          "(?:is|are|was|performs|performed) (?:\\w+ly |by far )?(?:the"
              + " )?(?:best|worst|superior|inferior)(?! of \\w+ (?:runs|samples)| of \\d|[-"
              + " ](?:case|effort))",
          "worth (?:adopting|using|switching|porting|shipping|it|the \\w+)|worthwhile",
          "rank(?:s|ed)? (?:first|second|third|last|highest|lowest|above|below|best|#\\d)|ranked"
              + " \\d",
          "(?:first|second|third|last) place(?<!the first place)|runner-up");

  private AdviceWording() {}

  /**
   * The offending phrases of a text, at their offsets. Quotations and disclaimers are passed over.
   */
  static List<MatchResult> in(String prose) {
    String own = masked(masked(prose.replace('\n', ' '), QUOTATION), DISCLAIMER);
    return ADVICE.matcher(own).results().toList();
  }

  private static String masked(String prose, Pattern exempt) {
    return exempt
        .matcher(prose)
        .replaceAll(found -> String.valueOf(Text.MASK).repeat(found.group().length()));
  }

  /** Whole words only, and none that is part of a name such as {@code winner.py}. */
  private static Pattern any(String... phrases) {
    return Pattern.compile("(?i)(?<![\\w/])(?:" + String.join("|", phrases) + ")(?![\\w/]|\\.\\w)");
  }
}
