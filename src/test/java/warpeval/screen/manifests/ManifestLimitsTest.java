package warpeval.screen.manifests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.repo.MemoryTree;

class ManifestLimitsTest {
  static Stream<Arguments> bombs() {
    return Stream.of(
        Arguments.of("pyproject.toml", "#".repeat(2 << 20), "1 MiB"),
        Arguments.of("pyproject.toml", "a.".repeat(100_000) + "a = 1", "nesting"),
        Arguments.of("Pipfile", "a = " + "[".repeat(100_000), "nesting"),
        Arguments.of("Pipfile", "[packages]\na = '" + " ".repeat(500_000) + "'", "in an entry"),
        Arguments.of("environment.yml", "[\n".repeat(100_000), "levels of nesting"),
        Arguments.of("conda-lock.yml", "a".repeat(4 << 20), "in a line"),
        Arguments.of("Pipfile.lock", "[" + "{},".repeat(600_000) + "{}]", "keys and values"),
        Arguments.of(
            "setup.py",
            "a0 = []\n"
                + lines(15, i -> "a%d = a%d + a%<d + a%<d".formatted(i + 1, i))
                + "setup(install_requires=a15)",
            "steps"),
        Arguments.of(
            "setup.py", "setup(install_requires=[" + "'a',".repeat(50_000) + "])", "items"),
        Arguments.of(
            "tests/requirements.txt", "a" + " ".repeat(1 << 20) + "b", "plain requirement"),
        Arguments.of(
            "tests/requirements.txt",
            "a; " + "(a == 'b' or a == 'c') and ".repeat(30) + "a == 'd'",
            "plain requirement"));
  }

  @ParameterizedTest(name = "{index}: {0}")
  @MethodSource("bombs")
  void namesAManifestThatIsPastALimitAndReadsTheOthers(String name, String text, String reason) {
    Manifests found = read(Map.of(name, text, "requirements.txt", "numpy"));

    assertThat(found.dependencies()).extracting(Dependency::name).containsExactly("numpy");
    assertThat(found.unreadable())
        .singleElement()
        .asString()
        .contains(name, reason)
        .hasSizeLessThan(400);
  }

  @Test
  void endsAChainOfIncludes() {
    Map<String, String> files = new HashMap<>(Map.of("requirements.txt", "-e .\n-r r/0.txt"));
    IntStream.range(0, 5000).forEach(i -> files.put("r/" + i + ".txt", "-r " + (i + 1) + ".txt"));

    assertThat(read(files).unreadable())
        .first()
        .isEqualTo(new Source("r/50.txt", "is past the limit of 50 nested includes"));
  }

  @Test
  void namesTheFileWithTooManyEntries() {
    Manifests distinct = read(Map.of("requirements.txt", lines(6000, i -> "p" + i)));
    Manifests repeated = read(Map.of("requirements.txt", "a\n".repeat(200_000)));

    assertThat(distinct.dependencies()).hasSize(5000);
    assertThat(distinct.unreadable())
        .containsExactly(new Source("requirements.txt", "is past the limit of 5000 dependencies"));
    assertThat(repeated.unreadable()).singleElement().asString().contains("100000 entries");
  }

  @Test
  void aYamlAliasIsNeitherExpandedNorTakenForAPackage() {
    String laughs = "a0: &a0 x\n" + lines(60, i -> "a%d: &a%<d [*a%d, *a%<d]".formatted(i + 1, i));

    Manifests found =
        read(Map.of("environment.yml", laughs + "dependencies: [numpy, *a60, {pip: [*a0]}]"));

    assertThat(found.dependencies()).extracting(Dependency::name).containsExactly("numpy");
    assertThat(found.ruling.leftOut).containsExactly("*a60");
    assertThat(found.ruling.passedOn).map(Source::quote).containsExactly("*a0");
  }

  @Test
  void cuttingAQuoteLeavesNoPartOfAPassword() {
    String entry = "shore @ https://me:" + "secret".repeat(50) + "@example.org/shore.whl";

    assertThat(
            read(Map.of("pyproject.toml", "[project]\ndependencies = ['" + entry + "']"))
                .ruling
                .passedOn)
        .singleElement()
        .asString()
        .contains("example.org")
        .doesNotContain("secret");
  }

  private static Manifests read(Map<String, String> files) {
    return Manifests.read(new MemoryTree(files));
  }

  private static String lines(int count, IntFunction<String> line) {
    return IntStream.range(0, count).mapToObj(line).collect(joining("\n", "", "\n"));
  }
}
