package warpeval.screen.policy;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import warpeval.protocol.target.Seam;

/** The seams in scope, as prose names them. */
final class SeamNames {
  /** A name that is also a plain word counts only when it is marked as code. */
  private static final Pattern NAME =
      Pattern.compile(
          "`{1,2}([\\w./:]++)(?:\\(\\))?`{1,2}|\\b([^\\W_]++[_.]\\w++(?:\\.\\w++)?)(?:\\(\\))?");

  private final Map<String, Set<String>> idsByName = new HashMap<>();
  private final Set<String> scopes = new HashSet<>();
  private final boolean single;

  SeamNames(List<Seam> seams) {
    single = seams.size() == 1;
    for (Seam seam : seams) {
      scopes.addAll(seam.scopes());
      for (String name : List.of(seam.id(), seam.symbol(), seam.symbol().replaceAll(".*\\.", ""))) {
        idsByName.computeIfAbsent(name, first -> new TreeSet<>()).add(seam.id());
      }
    }
  }

  boolean isSingle() {
    return single;
  }

  /** The innermost folder of a document that holds a seam. */
  String homeOf(String path) {
    String folder = path.substring(0, Math.max(0, path.lastIndexOf('/')));
    return folder.isEmpty() || scopes.contains(folder) ? folder : homeOf(folder);
  }

  Set<String> namedIn(String text) {
    return NAME.matcher(text)
        .results()
        .flatMap(name -> ids(name).stream())
        .collect(Collectors.toSet());
  }

  String replacedBy(String word, String text) {
    return NAME.matcher(text)
        .replaceAll(name -> ids(name).isEmpty() ? Matcher.quoteReplacement(name.group()) : word);
  }

  private Set<String> ids(MatchResult name) {
    return idsByName.getOrDefault(name.group(name.group(1) == null ? 2 : 1), Set.of());
  }
}
