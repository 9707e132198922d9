package warpeval.screen.policy;

import java.util.Comparator;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.protocol.facts.Bearing;
import warpeval.screen.policy.Cues.Group;

/**
 * How much a text looks like a project's word on a gate, by its cues alone.
 *
 * @param topic how clearly it is about the gate's subject
 * @param tone how far it takes a stance, for the product and not for a test or a tutorial
 */
record Relevance(Bearing bearing, int topic, int tone) {
  private static final int ON_TOPIC = 2;
  private static final int MOST_TOPIC = 5;
  private static final int MOST_RULE = 2;
  private static final int MOST_STANCE = 4;
  private static final int MOST_ASIDE = 3;
  private static final int MOST_SETTING = 2;
  private static final int WORTH_SHOWING = 4;
  private static final Set<Bearing> ON_HARDWARE =
      Set.of(Bearing.DEPLOYMENT, Bearing.PERMISSION, Bearing.EITHER_WAY);

  static Relevance of(Cues cues) {
    int said =
        cues.weight(Group.BAN)
            + cues.weight(Group.WELCOME)
            + Math.min(MOST_RULE, cues.weight(Group.RULE));
    int stance = Math.min(MOST_STANCE, said + (cues.inAnotherLanguage() ? 2 : 0));
    int tone =
        stance
            + Math.min(MOST_SETTING, cues.weight(Group.SETTING))
            - Math.min(MOST_ASIDE, cues.weight(Group.ASIDE));
    int nvidia = cues.weight(Group.NVIDIA);
    int incumbent = cues.weight(Group.INCUMBENT);
    boolean describesCuda = incumbent > ON_TOPIC && !cues.has(Group.BAN);
    return Stream.of(
            new Relevance(Bearing.PROFILE, cues.weight(Group.PROFILE), tone),
            new Relevance(Bearing.BUDGET, cues.weight(Group.BUDGET), tone),
            new Relevance(Bearing.INCUMBENT, incumbent + (describesCuda ? nvidia : 0), tone),
            new Relevance(Bearing.COMPILER, cues.weight(Group.COMPILER), tone),
            new Relevance(direction(cues), Math.max(nvidia, cues.weight(Group.HARDWARE)), tone),
            new Relevance(Bearing.DEPENDENCY, cues.weight(Group.DEPENDENCY), tone),
            new Relevance(Bearing.CACHE, cues.weight(Group.CACHE), tone),
            new Relevance(Bearing.FALLBACK, cues.weight(Group.FALLBACK), tone),
            new Relevance(Bearing.BOUNDARY, cues.weight(Group.BOUNDARY), tone))
        .max(Comparator.comparingInt(each -> Math.min(MOST_TOPIC, each.topic())))
        .orElseThrow();
  }

  /** Where the cues disagree, the user says which way a passage on hardware points. */
  private static Bearing direction(Cues cues) {
    boolean against = cues.has(Group.BAN) || cues.has(Group.NEGATION);
    boolean welcomes = cues.has(Group.WELCOME);
    boolean mayBeOwned = cues.has(Group.NVIDIA) && !cues.has(Group.BAN);
    if (cues.inAnotherLanguage() || against == welcomes || (against && mayBeOwned)) {
      return Bearing.EITHER_WAY;
    }
    return against ? Bearing.DEPLOYMENT : Bearing.PERMISSION;
  }

  boolean isOnTopic() {
    return topic >= ON_TOPIC;
  }

  /** Every project speaks of dependencies and compilers, and few of hardware. */
  boolean isWorthShowing(Place place) {
    boolean onHardware = ON_HARDWARE.contains(bearing);
    return isOnTopic() && score() + (onHardware ? 1 : Math.min(0, place.weight())) >= WORTH_SHOWING;
  }

  int score() {
    return Math.min(MOST_TOPIC, topic) + tone;
  }
}
