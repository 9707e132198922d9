package warpeval.validate;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** No sentence recommends, ranks or names a winner. Quotations and disclaimers may. */
record NeutralityCheck(Report report, Findings findings) {
  private static final Pattern QUOTATION =
      Pattern.compile("\"[^\"]*\"|“[^”]*”|«[^»]*»|(?<!\\S)['‘][^\\n]*?['’](?!\\w)");
  private static final Pattern INTRODUCES_THE_USER =
      Pattern.compile("(?i)\\b(user|authoriz\\w+|asked|request\\w*|question|words)\\b");

  private static final String ADVICE_NOUN =
      "(?:recommendations?|rankings?|winners?|advice|verdicts?)";
  private static final String SAME_CLAUSE = "(?:(?!\\b(?:but|however|yet|so)\\b)[^.;:!?—])";

  /** Says that no advice is given, or reports the user's question. "Not recommended" is advice. */
  private static final Pattern DISCLAIMER =
      any(
          "(?:no|not|without|neither|nor|never) (?:(?!but|however|doubt)\\w+,? ){0,3}?"
              + ADVICE_NOUN
              + SAME_CLAUSE
              + "{0,120}",
          ADVICE_NOUN + "(?: is| are|:) (?:not|none|left to|out of scope|outside)",
          "(?:nothing|neither|no \\w+) (?:\\w+ ){0,4}?(?:recommend|rank)(?:s|ed)?"
              + SAME_CLAUSE
              + "{0,120}",
          "(?:report|document|evaluation|table|it|this) (?:does not|doesn['’]t|never)"
              + " (?:recommend|rank|advise|name|say)s?"
              + SAME_CLAUSE
              + "{0,120}",
          "(?:not|never) (?:recommend|rank)(?:,| or| nor| any\\w*| either| for or)"
              + SAME_CLAUSE
              + "{0,120}",
          "(?:not|never) ranked|(?:recommends|ranks) (?:no|nothing|neither)",
          "(?:whether|(?:user|they) (?:asked|asks|wants? to know))(?:(?!, )"
              + SAME_CLAUSE
              + "){0,120}");

  private static final String ADOPT =
      "(?:adopt|use|choose|pick|prefer|switch|migrate|move|port|ship|merge|keep|stay|stick|avoid"
          + "|go with|replace|deploy|integrate|enable|reject|drop)";

  private static final Pattern ADVICE =
      any(
          "recommend(?:s|ed|ing|ations?)?|(?:in)?advisable|preferable|no-brainer|go/no-go",
          "(?:we|I) (?:would |strongly |therefore )?(?:advise|suggest|propose|urge|favou?r|prefer)",
          "(?:our|my) (?:advice|suggestion|pick|choice)|(?:verdict|decision|advice)(?=:|$)",
          "(?:should|ought to)(?: not| \\w+ly| therefore)? " + ADOPT,
          "should(?: not| \\w+ly)? be (?:adopted|used|chosen|preferred|shipped|merged|kept|avoided"
              + "|replaced|ported|rejected|the default)",
          "(?:(?<=^|[.:;!—] |\\n)|(?<=so ))(?:do not |don['’]t |consider )?(?:adopt(?:ing)?|"
              + ADOPT
              + "(?:ing)?(?: to| with| on)? (?:Warp|the (?:Warp|baseline|current code)))",
          "winners?|losers?|winning (?:\\w+ )?(?:option|solution|route|variant|approach)",
          "(?:Warp|baseline|route|solution|prototype|code) (?:\\w+ly )?(?:wins|won(?!['’])|loses)",
          "(?:clear|big|easy|obvious) win|comes? out (?:on top|ahead)|the way to go",
          "(?:best|better|worst|right|wrong|preferred|superior|obvious|top|ideal)"
              + " (?:overall )?(?:choice|option|solution|approach|pick|bet)",
          "(?:is|are|was|performs) (?:\\w+ly |by far )?(?:the )?(?:best|worst|superior|inferior)"
              + "(?! of \\w+ (?:runs|samples)| of \\d|[- ](?:case|effort))",
          "worth (?:adopting|using|switching|porting|shipping|it|the \\w+)|worthwhile",
          "rank(?:s|ed)? (?:first|second|third|last|highest|lowest|above|below|best|#?\\d(?<!rank"
              + " \\d))",
          "(?:first|second|third|last) place(?<!the first place)|runner-up|ranking(?=:|$)");

  void run() {
    for (Section section : report.sections()) {
      inspect(section.heading());
      boolean userSpeaks = false;
      for (Block block : section.blocks()) {
        boolean quoted = block instanceof Block.Paragraph paragraph && paragraph.quoted();
        if (!quoted) {
          userSpeaks = block.texts().anyMatch(t -> INTRODUCES_THE_USER.matcher(t.prose()).find());
        }
        if (!(quoted && userSpeaks)) {
          block.texts().forEach(this::inspect);
        }
      }
    }
  }

  private void inspect(Text text) {
    String unwrapped = text.prose().replace('\n', ' ');
    Matcher advice = ADVICE.matcher(masked(masked(unwrapped, QUOTATION), DISCLAIMER));
    while (advice.find()) {
      findings.add(
          Code.NOT_NEUTRAL,
          text.lineAt(advice.start()),
          "`%s` recommends or ranks. State what was measured, and leave the decision to the"
              + " reader.",
          advice.group());
    }
  }

  private static String masked(String prose, Pattern exempt) {
    return exempt
        .matcher(prose)
        .replaceAll(found -> String.valueOf(Text.MASK).repeat(found.group().length()));
  }

  /** Whole words only, and none that is part of a name such as {@code top_pick.py}. */
  private static Pattern any(String... phrases) {
    return Pattern.compile("(?i)(?<![\\w/])(?:" + String.join("|", phrases) + ")(?![\\w/]|\\.\\w)");
  }
}
