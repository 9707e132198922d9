package warpeval.screen.policy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The words of {@code cues.txt} that stand in a text. Each counts once. */
record Cues(Set<Cue> found, boolean otherScript) {
  enum Group {
    HARDWARE,
    NVIDIA,
    DEPENDENCY,
    COMPILER,
    CACHE,
    FALLBACK,
    BOUNDARY,
    INCUMBENT,
    BUDGET,
    PROFILE,
    BAN,
    RULE,
    WELCOME,
    NEGATION,
    SETTING,
    ASIDE,
    DOUBT,
    FOREIGN
  }

  /** Its words end in a space, unless the last is a stem. */
  record Cue(Group group, int weight, String words) {}

  private static final int KEY_LENGTH = 2;
  private static final int FOREIGN_LETTERS = 8;
  private static final Pattern LINK_OR_IMAGE =
      Pattern.compile("https?://\\S++|!\\[[^\\[\\]]*+|]\\([^()\\s]*+\\)");

  /** In lower case it is nearly always what is done to an image. */
  private static final Pattern WARP = Pattern.compile("\\bWarp\\b");

  private static final Map<String, List<Cue>> BY_START = load();

  static Cues in(String text) {
    String words =
        spaced(WARP.matcher(LINK_OR_IMAGE.matcher(text).replaceAll(" ")).replaceAll("NVIDIA"));
    Set<Cue> found = new HashSet<>();
    for (int at = 0; at + KEY_LENGTH <= words.length(); at = words.indexOf(' ', at) + 1) {
      for (Cue cue : BY_START.getOrDefault(words.substring(at, at + KEY_LENGTH), List.of())) {
        if (words.startsWith(cue.words(), at)) {
          found.add(cue);
        }
      }
    }
    return new Cues(found, words.chars().filter(c -> c > 'ɏ').count() >= FOREIGN_LETTERS);
  }

  int weight(Group group) {
    return found.stream().filter(cue -> cue.group() == group).mapToInt(Cue::weight).sum();
  }

  boolean has(Group group) {
    return weight(group) > 0;
  }

  boolean inAnotherLanguage() {
    return otherScript || has(Group.FOREIGN);
  }

  /**
   * Each word and a space. An identifier is one word, and so is each sign of Chinese or Japanese.
   */
  private static String spaced(String text) {
    String lower =
        text.toLowerCase(Locale.ROOT)
            .replace('’', '\'')
            .replace("won't", "will not")
            .replace("n't", " not")
            .replace("cannot", "can not");
    var words = new StringBuilder();
    boolean inWord = false;
    for (char next : (lower + " ").toCharArray()) {
      boolean sign = next >= 'ぁ' && Character.isLetter(next);
      boolean continues = !sign && (Character.isLetterOrDigit(next) || (inWord && next == '_'));
      if (inWord && !continues) {
        words.append(' ');
      }
      if (continues || sign) {
        words.append(next).append(sign ? " " : "");
      }
      inWord = continues;
    }
    return words.toString().replace("_ ", " ");
  }

  private static Map<String, List<Cue>> load() {
    Map<String, List<Cue>> byStart = new HashMap<>();
    for (Map.Entry<String, String> entry : WordList.entries("cues.txt")) {
      String[] head = entry.getKey().split(" ", 2);
      for (String spelled : entry.getValue().split(",", -1)) {
        String words = spelled.endsWith("*") ? spaced(spelled).strip() : spaced(spelled);
        byStart
            .computeIfAbsent(words.substring(0, KEY_LENGTH), start -> new ArrayList<>())
            .add(new Cue(Group.valueOf(head[0]), Integer.parseInt(head[1]), words));
      }
    }
    return byStart;
  }
}
