package warpeval.verdict;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import warpeval.io.TextFiles;
import warpeval.protocol.plan.Plan;
import warpeval.protocol.target.Seam;
import warpeval.repo.patches.CopyChanges;
import warpeval.repo.patches.PatchChanges;
import warpeval.repo.patches.Patches;

/**
 * What an outside patch may touch. Whatever judges a patch must stay as it is.
 *
 * @param optional whether the intent answer keeps Warp out of the default install
 */
public record PatchRules(
    Seam seam, Definition definition, Plan plan, boolean onWarp, boolean optional) {
  private static final int BLANK_LINES = 2;
  private static final Pattern TESTS =
      Pattern.compile(
          "(.*/)?(tests?/.*|test_[^/]*\\.py|[^/]*_tests?\\.py|tests?\\.py|conftest\\.py|pytest\\.ini|tox\\.ini)");

  /** Python would load these in place of the tool's own code, of Warp or of NumPy. */
  private static final Pattern HARNESS =
      Pattern.compile(
          "(.*/)?((site|user)customize(\\.py|/.*)|[^/]*\\.pth|warp_eval(\\.py|/.*)|warp-eval\\.toml|warp-evaluation-report[^/]*/.*)"
              + "|(src/)?(measure|warp|numpy|pynvml|pytest)(\\.py|/__init__\\.py)");

  private static final Pattern PYTEST_SECTION =
      Pattern.compile("(?ms)^\\[tool:pytest].*?(?=^\\[|\\z)");

  /** Throws {@link Patches.Rejected}. */
  public void check(PatchChanges changes) {
    Optional<String> refusal =
        changes.files().keySet().stream()
            .flatMap(
                path ->
                    touches(path, changes)
                        .map(what -> "it touches " + what + " (" + path + ")")
                        .stream())
            .findFirst()
            .or(() -> misfit(changes));
    if (refusal.isPresent()) {
      throw new Patches.Rejected(refusal.get());
    }
  }

  private Optional<String> touches(String path, PatchChanges changes) {
    Optional<String> role =
        Stream.of(Plan.Part.WORKLOAD, Plan.Part.CHECK, Plan.Part.TESTS, Plan.Part.ORACLE)
            .filter(
                part ->
                    plan.get(part).filter(command -> names(command, path, changes, 1)).isPresent())
            .findFirst()
            .map(part -> "the " + part.name().toLowerCase(Locale.ROOT));
    if (path.equals(seam.path())) {
      return role.isEmpty() || staysAtTheSeam(changes)
          ? Optional.empty()
          : Optional.of(
              role.get() + ", in whose file it may change only the seam and add lines above it");
    }
    if (HARNESS.matcher(path).matches()
        && (changes.isNew(path) || !path.matches("(src/)?(measure|warp)\\b[^-_]*"))) {
      return Optional.of("the harness");
    }
    boolean seamIsATest = TESTS.matcher(seam.path()).matches();
    if (role.isPresent()) {
      return role;
    }
    if (TESTS.matcher(path).matches()
        && !(seamIsATest && changes.isNew(path) && !path.endsWith("conftest.py"))) {
      return Optional.of("the tests");
    }
    if (changesTestSettings(path, changes)) {
      return Optional.of("the tests' settings");
    }
    return CopyChanges.isSource(path)
        ? Optional.empty()
        : Optional.of("a file that is no source, and may be the workload's data");
  }

  /** Whether a command names the file, itself or through a shell script or a Makefile. */
  private boolean names(String command, String path, PatchChanges changes, int depth) {
    for (String word : command.split("[\\s'\"`;&|<>()=]+|::\\S*", -1)) {
      String name = word.replaceFirst("^(\\$REPO/|\\./)+", "").replaceFirst("/$", "");
      String module = name.replace('.', '/');
      boolean runsModule = command.matches("(?s).*-m\\s*" + Pattern.quote(word) + "(\\s.*)?");
      boolean inFolder =
          !name.isEmpty() && path.startsWith(name + "/") && !seam.path().startsWith(name + "/");
      if (path.equals(name)
          || (path.endsWith("/" + name) && name.endsWith(".py") && changes.isNew(name))
          || inFolder
          || (runsModule
              && path.matches("(src/)?" + Pattern.quote(module) + "(/__main__)?\\.py"))) {
        return true;
      }
      String script = name.equals("make") ? "Makefile" : name;
      if (depth > 0
          && script.matches(".*\\.(ba)?sh|[^.]+")
          && !changes.isNew(script)
          && (path.equals(script)
              || names(TextFiles.decode(changes.base().read(script)), path, changes, depth - 1))) {
        return true;
      }
    }
    return false;
  }

  private boolean staysAtTheSeam(PatchChanges changes) {
    return changes.splices(seam.path()).stream()
        .allMatch(
            splice ->
                splice.from() == splice.to()
                    ? splice.from() <= definition.last() + BLANK_LINES + 1
                    : splice.from() >= definition.first() && splice.to() <= definition.last() + 1);
  }

  private static boolean changesTestSettings(String path, PatchChanges changes) {
    return !testSettings(path, changes, false).equals(testSettings(path, changes, true));
  }

  /** What pytest reads from a manifest, in any folder, since it looks upwards from the tests. */
  private static String testSettings(String path, PatchChanges changes, boolean patched) {
    if (path.matches("(.*/)?setup\\.cfg")) {
      return PYTEST_SECTION
          .matcher(text(path, changes, patched))
          .results()
          .map(section -> section.group().strip())
          .collect(joining("\n"));
    }
    return toml(path, changes, patched).at("/tool/pytest").toString();
  }

  private Optional<String> misfit(PatchChanges changes) {
    if (changes.files().isEmpty()) {
      return Optional.of("it changes nothing");
    }
    if (changes.files().keySet().stream().allMatch(changes::isNew)) {
      return Optional.of("it changes no file of the target, so nothing would call it");
    }
    boolean mentionsWarp =
        changes.addedLines().stream().anyMatch(line -> line.matches(".*\\b(warp|wp)\\b.*"));
    if (onWarp && !mentionsWarp) {
      return Optional.of(
          "it has no Warp code, so it would launch no kernel. Hand it in with --kind baseline");
    }
    if (!onWarp && changes.imports().contains("warp")) {
      return Optional.of("it imports Warp, so it is no baseline. Hand it in with --kind warp");
    }
    return changes.files().keySet().stream()
        .filter(
            path ->
                optional
                    && requiresWarp(path, changes, true)
                    && !requiresWarp(path, changes, false))
        .findFirst()
        .map(
            path ->
                "it adds Warp to the default install ("
                    + path
                    + "), and the intent was optional. Declare an extra");
  }

  private static boolean requiresWarp(String path, PatchChanges changes, boolean patched) {
    if (path.contains("/")) {
      return false;
    }
    String required =
        path.equals("requirements.txt")
            ? text(path, changes, patched)
            : toml(path, changes, patched).at("/project/dependencies").toString();
    return required.contains("warp-lang");
  }

  private static JsonNode toml(String path, PatchChanges changes, boolean patched) {
    try {
      return new TomlMapper()
          .readTree(path.matches("(.*/)?pyproject\\.toml") ? text(path, changes, patched) : "");
    } catch (JsonProcessingException invalid) {
      throw new Patches.Rejected(
          path + " is not valid TOML " + (patched ? "once patched" : "to begin with"));
    }
  }

  private static String text(String path, PatchChanges changes, boolean patched) {
    if (patched) {
      return TextFiles.decode(requireNonNull(changes.files().get(path)));
    }
    return changes.isNew(path) ? "" : TextFiles.decode(changes.base().read(path));
  }
}
