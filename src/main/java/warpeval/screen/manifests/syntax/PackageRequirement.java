package warpeval.screen.manifests.syntax;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Dependency;

/**
 * A PEP 508 requirement without a URL. It is rebuilt from its parsed parts, so nothing else in the
 * text can reach pip.
 */
public record PackageRequirement(String name, String extras, String specifier, Marker marker) {
  public static final int MAX_LENGTH = 1000;
  private static final String NAME = "[A-Za-z0-9](?:[\\w.-]*[A-Za-z0-9])?";
  private static final String CLAUSE = "(?:===?|~=|!=|<=?|>=?)v?\\d[\\w.*+!-]*";
  private static final Pattern HEAD =
      Pattern.compile("(" + NAME + ")\\s*(?:\\[([\\w\\s.,-]*)\\])?\\s*(?:\\((.*)\\)|([<>=!~].*))?");
  private static final Pattern SPECIFIER = Pattern.compile(CLAUSE + "(?:," + CLAUSE + ")*|");
  private static final Pattern SPACES = Pattern.compile("\\s+");
  private static final Pattern EXACT = Pattern.compile("===?v?([^,*]+)");
  // pip reads these as local files, although they are valid names.
  private static final Pattern ARCHIVE =
      Pattern.compile("(?i).*\\.(?:whl|zip|tar|gz|tgz|bz2|tbz|xz|txz|tlz|lz|lzma|egg)");

  public static Optional<PackageRequirement> parse(String text) {
    if (text.length() > MAX_LENGTH) {
      return Optional.empty();
    }
    // The patterns below would try every way to divide a run of spaces.
    String[] halves = SPACES.matcher(text).replaceAll(" ").split(";", 2);
    Matcher head = HEAD.matcher(halves[0].strip());
    if (!head.matches() || ARCHIVE.matcher(head.group(1)).matches()) {
      return Optional.empty();
    }
    String written = head.group(3) == null ? head.group(4) : head.group(3);
    String specifier =
        written == null ? "" : written.strip().replaceAll("\\s*([<>=!~,])\\s*", "$1");
    String clauses = specifier.replaceFirst(",$", "");
    if (!SPECIFIER.matcher(clauses).matches() || ARCHIVE.matcher(clauses).matches()) {
      return Optional.empty();
    }
    String extras = head.group(2) == null ? "" : head.group(2).replaceAll("\\s", "");
    return Marker.parse(halves.length == 2 ? halves[1] : "")
        .map(
            marker ->
                new PackageRequirement(
                    Dependency.normalized(head.group(1)), extras, clauses, marker));
  }

  public static boolean isName(String text) {
    return text.length() <= MAX_LENGTH && text.matches(NAME);
  }

  public @Nullable String pin() {
    Matcher exact = EXACT.matcher(specifier);
    return exact.matches() ? exact.group(1) : null;
  }

  /** With this version in place of its range. A label such as {@code +cpu} is another index's. */
  public String at(String version) {
    return new PackageRequirement(name, extras, "==" + version.replaceFirst("\\+.*", ""), marker)
        .with(marker.given(""));
  }

  /** For a pin. */
  public String asConstraint(boolean everywhere) {
    Marker where = everywhere ? Marker.parse("").orElseThrow() : marker;
    return new PackageRequirement(name, "", specifier, where).at(requireNonNull(pin()));
  }

  /** The requirement as pip takes it, under the given marker text. */
  public String with(String condition) {
    return name
        + (extras.isEmpty() ? "" : "[" + extras + "]")
        + specifier
        + (condition.isEmpty() ? "" : "; " + condition);
  }
}
