package warpeval.validate.page;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A reference to a file, a folder or a glob of files in the report directory. */
public record Link(int line, String path) {
  private static final Pattern ARTIFACT = Pattern.compile("(results|solutions|benchmarks)/.*");
  private static final Pattern NOT_LOCAL = Pattern.compile("(?i)(?!file:)[a-z][a-z+.-]+:.*|#.*|");

  /** Lines after a file's name, an anchor, or a test's name. */
  private static final Pattern PLACE = Pattern.compile("(:L?\\d[\\d,:L–-]*|#.*|::.*)$");

  /** Code spans that start with an artifact folder, and Markdown links that are no URLs. */
  public static Stream<Link> in(Text text) {
    Stream<Text.Mark> spans =
        text.marked(Text.Style.CODE).filter(code -> ARTIFACT.matcher(code.value()).matches());
    Stream<Text.Mark> links =
        text.marked(Text.Style.LINK).filter(link -> !NOT_LOCAL.matcher(link.value()).matches());
    return Stream.concat(spans, links).map(mark -> new Link(text.lineAt(mark.start()), path(mark)));
  }

  public boolean isResult() {
    return path.startsWith("results/");
  }

  private static String path(Text.Mark mark) {
    String target =
        mark.style() == Text.Style.LINK
            ? mark.value().replace("%20", " ").replaceFirst("^\\./", "")
            : mark.value().replaceFirst("(?<=\\.\\w{2,5}) .*", ""); // A command's arguments.
    return PLACE.matcher(target.strip()).replaceFirst("");
  }
}
