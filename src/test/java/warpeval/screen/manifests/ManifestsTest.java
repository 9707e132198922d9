package warpeval.screen.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.Source;
import warpeval.repo.MemoryTree;

class ManifestsTest {
  private static Manifests read(String... namesAndTexts) {
    var files = new HashMap<String, String>();
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      files.put(namesAndTexts[i], namesAndTexts[i + 1]);
    }
    return Manifests.read(new MemoryTree(files));
  }

  private static List<String> listed(Manifests manifests) {
    return manifests.dependencies().stream()
        .map(d -> (d.extra().isEmpty() ? "" : d.extra() + ": ") + d.requirement())
        .toList();
  }

  @Test
  void readsStandardPyprojectTablesWithTheirLines() {
    Manifests found =
        read(
            "pyproject.toml",
            """
            [project]
            name = "Tide_Pool"
            dependencies = [
              "NumPy >= 1.24, <3",
              'tomli; python_version < "3.11"',
            ]
            [project.optional-dependencies]
            gpu = ["warp_lang==1.8.1"]
            all = ["tide-pool[gpu]"]
            [dependency-groups]
            test = ["pytest", {include-group = "lint"}]
            """);
    assertThat(found.ownNames()).containsExactly("tide-pool");
    assertThat(listed(found))
        .containsExactly(
            "numpy>=1.24,<3",
            "tomli; python_version < '3.11'",
            "gpu: warp-lang==1.8.1",
            "test: pytest");
    assertThat(found.dependencies().get(2).pinned()).isEqualTo("1.8.1");
    assertThat(found.dependencies().get(2).source().place()).isEqualTo("pyproject.toml:8");
    assertThat(found.facts()).extracting(Fact::value).containsExactly("installable package");
  }

  @Test
  void translatesPoetryConstraints() {
    Manifests found =
        read(
            "pyproject.toml",
            """
            [tool.poetry.dependencies]
            python = "^3.9"
            numpy = "^1.24"
            numba = {version = "^0.58.1", optional = true}
            scipy = {version = "~1.11.2", python = ">=3.10", extras = ["io"]}
            rich = "*"
            shore = {git = "https://example.org/shore"}
            [tool.poetry.extras]
            fast = ["numba"]
            [tool.poetry.group.docs.dependencies]
            sphinx = "7.2.6"
            """);
    assertThat(listed(found))
        .containsExactly(
            "numpy>=1.24,<2",
            "fast: numba>=0.58.1,<0.59",
            "scipy[io]>=1.11.2,<1.12; python_version >= '3.10'",
            "rich",
            "docs: sphinx==7.2.6");
    assertThat(found.found.requiredOffIndex()).containsExactly("shore");
  }

  @Test
  void keepsAPackageFromAnotherSourceAwayFromPip() {
    String pyproject =
        """
        [project]
        dependencies = ["inhouse", "torch"]
        [tool.uv.sources]
        inhouse = {path = "../inhouse"}
        torch = {index = "cpu"}
        """;
    assertThat(listed(read("pyproject.toml", pyproject))).containsExactly("torch");
  }

  @Test
  void readsSetupCfg() {
    Manifests found =
        read(
            "setup.cfg",
            """
            [metadata]
            name = reef
            [options]
            install_requires =
                numpy>=1.20  # arrays
                colorama; os_name == "nt"
            [options.extras_require]
            plot = matplotlib; seaborn
            fast = file: deps/fast.txt
            """,
            "deps/fast.txt",
            "numba");
    assertThat(found.ownNames()).containsExactly("reef");
    assertThat(listed(found))
        .containsExactly(
            "numpy>=1.20",
            "colorama; os_name == 'nt'",
            "plot: matplotlib",
            "plot: seaborn",
            "fast: numba");
  }

  @Test
  void readsTheLiteralsOfSetupPyAndNamesWhatItCannot() {
    Manifests found =
        read(
            "setup.py",
            """
            NAME = 'kelp'
            BASE = ["numpy>=" "1.22",  # "commented"
                    'scipy']
            extension = Extension(name="kelp._c")
            setup(name=NAME, ext_modules=[extension],
                  install_requires=BASE + ["tqdm", "torch==" + VERSION, f"jax=={V}"],
                  extras_require={"viz": ["pillow"], ':os_name=="nt"': ["pywin32"],
                                  "dev": read("dev.txt"), "all": [x for x in ("a", "b")]})
            """);
    assertThat(found.ownNames()).containsExactly("kelp");
    assertThat(listed(found))
        .containsExactly("numpy>=1.22", "scipy", "tqdm", "viz: pillow", "pywin32; os_name == 'nt'");
    assertThat(found.dependencies().get(1).source().place()).isEqualTo("setup.py:3");
    assertThat(found.ruling.passedOn).map(Source::quote).contains("what setup.py computes");
    assertThat(found.facts().get(0).value()).contains("compiled");
  }

  @Test
  void followsIncludesOnceAndTreatsSideFilesAsExtras() {
    Manifests found =
        read(
            "requirements.txt",
            """
            \uFEFF-r requirements/science.txt\r
            -c pins.txt\r
            click==8.1.7 \\\r
             --hash=sha256:ab\r
            """,
            "requirements/science.txt",
            "numpy\n-r ../requirements.txt",
            "pins.txt",
            "numpy==2.1.0\nunused==1.0",
            "requirements-dev.txt",
            "-r requirements.txt\npytest",
            "docs/requirements.txt",
            "sphinx",
            "examples/requirements.txt",
            "jupyter");
    assertThat(listed(found))
        .containsExactly("numpy", "click==8.1.7", "docs: sphinx", "dev: pytest");
    assertThat(found.dependencies().get(0).pinned()).isEqualTo("2.1.0");
    assertThat(found.unreadable()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--index-url https://me:secret@example.org/simple",
        "-e .",
        "./local",
        "local-1.0.tar.gz",
        "shore @ https://example.org/shore.whl",
        "numpy --no-binary :all:",
        "numpy; os_name ==",
        "-r ../outside.txt"
      })
  void listsWhatIsNoPlainRequirement(String line) {
    Manifests found = read("requirements.txt", line);
    assertThat(found.dependencies()).isEmpty();
    assertThat(Stream.concat(found.unreadable().stream(), found.found.manifest().passedOn.stream()))
        .singleElement()
        .asString()
        .doesNotContain("secret");
  }

  @Test
  void readsACondaEnvironment() {
    String environment =
        """
        dependencies:
          - python=3.11
          - cudatoolkit=11.8
          - conda-forge::numpy=1.26
          - pytorch=2.1.2=cuda_0
          - scipy >=1.10,<=1.13
          - pip:
              - trimesh==4.0.0
        """;
    assertThat(listed(read("environment.yml", environment)))
        .containsExactly("numpy==1.26.*", "torch==2.1.2", "scipy>=1.10,<=1.13", "trimesh==4.0.0");
  }

  @Test
  void aLockPinsOnlyDeclaredPackagesAndWarp() {
    String lock =
        Stream.of("numpy 2.0.2", "scipy 1.13.1", "scipy 1.15.0", "six 1.16.0", "warp-lang 1.7.0")
            .map(
                entry ->
                    "[[package]]\nname = \"%s\"\nversion = \"%s\"\n"
                        .formatted((Object[]) entry.split(" ")))
            .collect(Collectors.joining());
    Manifests found = read("Pipfile", "[packages]\nnumpy = '*'\nscipy = '*'", "uv.lock", lock);
    assertThat(found.dependencies())
        .extracting(d -> d.name() + " " + d.pinned())
        .containsExactly("numpy 2.0.2", "scipy null", "warp-lang 1.7.0");
  }

  @Test
  void takesExtrasOutOfMetadataMarkers() {
    String metadata =
        """
        Name: dune
        Requires-Dist: numpy (>=1.20)
        Requires-Dist: rtree; (os_name == "nt" or os_name == "posix") and extra == "easy"
        Requires-Dist: lxml; extra == 'a' or extra == 'b'

        Requires-Dist: only-in-the-description
        """;
    assertThat(listed(read("dune-1.0.dist-info/METADATA", metadata)))
        .containsExactly(
            "numpy>=1.20",
            "easy: rtree; os_name == 'nt' or os_name == 'posix'",
            "a: lxml",
            "b: lxml");
  }

  @Test
  void aBrokenManifestDoesNotHideTheOthers() {
    Manifests found = read("app/pyproject.toml", "[project", "app/requirements.txt", "numpy");
    assertThat(listed(found)).containsExactly("numpy");
    assertThat(found.unreadable()).extracting(Source::place).containsExactly("app/pyproject.toml");
  }

  @Property(tries = 300, seed = "7")
  void anyTextYieldsOnlyPlainRequirements(
      @ForAll @Size(max = 25) List<@net.jqwik.api.From("pieces") String> pieces) {
    String text = String.join("", pieces);
    for (String name :
        List.of(
            "requirements.txt",
            "setup.py",
            "setup.cfg",
            "pyproject.toml",
            "environment.yml",
            "Pipfile.lock")) {
      assertThat(read(name, text).dependencies())
          .allSatisfy(d -> assertThat(d.requirement()).matches("[a-z0-9][^/@\"\\n]*"));
    }
  }

  @Provide
  Arbitrary<String> pieces() {
    return Arbitraries.of(
        "setup(install_requires=",
        "[options]\ninstall_requires=",
        "dependencies:\n- ",
        "numpy",
        "x",
        "\n",
        " ",
        "[",
        "]",
        "(",
        ")",
        "{",
        "}",
        "'",
        "\"",
        ",",
        ":",
        ";",
        "=",
        "==1",
        "+",
        "*",
        "-r",
        "-",
        "@",
        "/",
        "\\",
        "#");
  }
}
