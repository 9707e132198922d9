package warpeval.screen.manifests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.target.Dependency;
import warpeval.protocol.target.Source;
import warpeval.repo.MemoryTree;
import warpeval.screen.WorkloadImports;

class PrivateSetupsTest {
  private static final String PROJECT = "[project]\nname = 'swarm'\nversion = '1'\n";
  private static final String NEEDS_NUMPY = PROJECT + "dependencies = ['numpy>=1.20']\n";

  private final Map<String, String> files = new HashMap<>();
  private Set<Setup.Kind> tools = Set.of();

  private boolean inWorkspace;

  private static String locked(String name, String version, String more) {
    return "[[package]]\nname = \"%s\"\nversion = \"%s\"\n%s\n".formatted(name, version, more);
  }

  private Manifests manifests() {
    var tree = new MemoryTree(files);
    return Manifests.read(tree, new WorkloadImports(tree, "python run.py").scriptsWithManifests());
  }

  private List<Setup> setups() {
    var imports = new WorkloadImports(new MemoryTree(files), "N=1 python run.py --fast");
    return new PrivateSetups(
            manifests(),
            imports.with(List.of("yaml")),
            tools,
            range -> range.admitsSeries("3.11"),
            inWorkspace)
        .all();
  }

  private Setup.Build best() {
    return setups().get(0).build();
  }

  @ParameterizedTest
  @CsvSource({
    "uv.lock, UV",
    "poetry.lock, POETRY",
    "pdm.lock, PDM",
    "pixi.toml, PIXI",
    "environment.yml, CONDA",
    "README.md, PIP"
  })
  void theProjectsToolBuildsWhereTheHostHasIt(String file, Setup.Kind tool) {
    files.put("pyproject.toml", NEEDS_NUMPY);
    files.put(file, file.endsWith(".yml") ? "dependencies: [numpy]" : "");
    assertThat(setups().get(0).kind()).isEqualTo(Setup.Kind.PIP);
    tools = Set.of(Setup.Kind.values());
    assertThat(setups().get(0).kind()).isEqualTo(tool);
  }

  @Test
  void aLockHoldsEveryPackageAndEachOfItsForks() {
    files.put("pyproject.toml", PROJECT + "dependencies = ['numpy', 'scipy', 'six>=1.17']");
    files.put(
        "uv.lock",
        locked("numpy", "1.26.4", "")
            + locked("scipy", "1.13.1", "resolution-markers = [\n  \"python_version < '3.10'\",\n]")
            + locked("scipy", "1.15.3", "markers = \"python_version >= \\\"3.10\\\"\"")
            + locked("six", "1.16.0", "")
            + locked("swarm", "1", "")
            + locked("torch", "2.1.0+cpu", ""));
    assertThat(best().packages()).containsExactly("numpy==1.26.4", "scipy", "six>=1.17");
    assertThat(manifests().constraints())
        .containsExactly(
            "numpy==1.26.4",
            "scipy==1.13.1; python_version < '3.10'",
            "scipy==1.15.3; python_version >= '3.10'",
            "torch==2.1.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "pyproject.toml | [project]\\nrequires-python = '>= 3.12' | >=3.12 | false",
        "pyproject.toml | [tool.poetry.dependencies]\\npython = '~3.11' | >=3.11,<3.12 | true",
        "setup.cfg | [options]\\npython_requires = <3.11 | <3.11 | false",
        "setup.py | setup(python_requires='>=3.8') | >=3.8 | true",
        "environment.yml | dependencies: [python=3.11] | ==3.11.* | true",
        "pixi.toml | dependencies.python = '3.10.*' | ==3.10.* | false",
        ".python-version | 3.11.4 | ==3.11.* | true",
        ".python-version | 3.13 | `` | true"
      })
  void theDeclaredPythonIsFollowed(String file, String text, String range, boolean found) {
    files.put(file, text.replace("\\n", "\n"));
    assertThat(best().python()).isEqualTo(range);
    assertThat(best().findsPython()).isEqualTo(found);
  }

  @Test
  void aPythonThatIsTooOldLeavesTheLatestVersions() {
    tools = Set.of(Setup.Kind.CONDA);
    files.put("environment.yml", "dependencies: [python=3.6.7, numpy=1.15.4]");
    assertThat(setups()).extracting(Setup::kind).containsExactly(Setup.Kind.PIP, Setup.Kind.LATEST);
    assertThat(best().pythonIsTooOld()).isTrue();
    assertThat(setups().get(1).build().pythonIsTooOld()).isFalse();
    assertThat(setups().get(1).build().packages()).containsExactly("numpy");
  }

  @Test
  void theMembersOfAWorkspaceAreInstalledFromTheirFolders() {
    files.put(
        "pyproject.toml",
        PROJECT
            + """
            dependencies = ["shapes", "probes", "inhouse"]
            [tool.uv]
            workspace = {members = ["parts/*"], exclude = ["parts/old"]}
            sources.shapes = {workspace = true}
            sources.probes = {path = "./tools/probes/"}
            sources.inhouse = {git = "https://example.org/inhouse"}
            """);
    Map.of("parts/shapes", "toml", "tools/probes", "six", "parts/old", "nose", "parts/a/b", "mock")
        .forEach(
            (folder, needs) ->
                files.put(
                    folder + "/pyproject.toml",
                    "[project]\nname = '%s'\ndependencies = ['%s']"
                        .formatted(folder.replaceFirst(".*/", ""), needs)));
    assertThat(best().packages()).containsExactly("toml", "six");
    assertThat(best().projects()).containsExactly(".", "parts/shapes", "tools/probes");
    assertThat(best().leftOut()).containsExactly("inhouse");
    tools = Set.of(Setup.Kind.UV);
    assertThat(best().projects()).containsExactly("parts/shapes", "tools/probes");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# conda install --file requirements.txt\nnumpy\niris\nesmf",
        "numpy=2.1\r\niris\r\nesmf",
        "python>=3.9\nnumpy\niris\nesmf",
        "numpy\nconda-forge::iris\nesmf"
      })
  void aCondaNameNeverReachesTheIndex(String list) {
    files.put("requirements.txt", list);
    assertThat(best().packages()).map(Dependency::nameIn).containsExactly("numpy", "scitools-iris");
    assertThat(best().leftOut()).containsExactly("esmf");

    files.put("pyproject.toml", PROJECT + "dependencies = ['numpy', 'scitools-iris']");
    assertThat(best().packages()).containsExactly("numpy", "scitools-iris");
    assertThat(best().ifNeeded()).containsExactly("pyyaml");
  }

  @Test
  void aNameThatEitherIndexCouldMeanIsLeftToTheImports() {
    files.put("requirements.txt", "numpy\npytorch\ngit+https://example.org/tool");
    files.put("run.py", "import torch");
    assertThat(best().packages()).containsExactly("numpy");
    assertThat(best().ifNeeded()).contains("torch");
    assertThat(best().leftOut()).containsExactly("pytorch", "git+https://example.org/tool");
  }

  @Test
  void withAnIndexOfItsOwnOnlyWellKnownNamesGoToAnother() {
    files.put(
        "pyproject.toml",
        PROJECT
            + "dependencies = ['numpy', 'inhouse']\n"
            + "[[tool.poetry.source]]\nurl = 'https://example.org/simple'");
    assertThat(best().packages()).containsExactly("numpy");
    assertThat(best().leftOut()).containsExactly("inhouse");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "uv.toml | [[index]]\\nurl = 'https://example.org/simple'",
        "requirements.txt | -e git+https://example.org/x#egg=inhouse",
        "requirements.txt | inhouse @ https://example.org/x.whl",
        "requirements.txt | --extra-index-url https://example.org/simple\\ninhouse",
        "environment.yml | dependencies: [pip: [-f wheels, inhouse]]",
        "pixi.toml | pypi-dependencies.inhouse = {version = '*', index = 'https://example.org'}",
        "run.py | # /// script\\n# tool.uv.sources.inhouse.git = 'https://example.org/x'\\n# ///"
      })
  void aNameThatAnyFileTakesFromElsewhereStaysAwayFromTheIndex(String file, String text) {
    files.put("setup.py", "setup(install_requires=['numpy', 'inhouse'])");
    files.put(file, text.replace("\\n", "\n"));
    assertThat(setups())
        .allSatisfy(
            setup -> {
              assertThat(setup.build().packages()).containsExactly("numpy");
              assertThat(setup.build().ifNeeded()).doesNotContain("inhouse");
            });
  }

  @Test
  void oneMemberOfAWorkspaceMayMeanAnotherByAnyName() {
    inWorkspace = true;
    tools = Set.of(Setup.Kind.UV);
    files.put("pyproject.toml", PROJECT + "dependencies = ['numpy', 'inhouse']\n[tool.uv]");
    assertThat(best().packages()).containsExactly("numpy");
    assertThat(best().leftOut()).containsExactly("inhouse");
  }

  @Test
  void whatAProjectComputesIsListedOrElseLeftOut() {
    files.put("setup.py", "setup(install_requires=read())");
    files.put("requirements.txt", "six");
    assertThat(best().passedOn()).containsExactly("what setup.py computes");
    files.put("requirements.txt", "six\npytorch");
    assertThat(best().leftOut()).containsExactly("pytorch", "what setup.py computes");
    assertThat(manifests().leavesNamesToTheIndex()).isFalse();
  }

  @Test
  void whatAToolDoesNotReadIsInstalledAllTheSame() {
    tools = Set.of(Setup.Kind.UV, Setup.Kind.CONDA);
    files.putAll(Map.of("pyproject.toml", PROJECT, "uv.lock", "", "requirements.txt", "six"));
    files.put("environment.yml", "dependencies: [python=3.11, pip]");
    assertThat(setups()).extracting(Setup::kind).doesNotContain(Setup.Kind.UV);
    assertThat(best().packages()).containsExactly("python=3.11", "pip", "six");
    assertThat(setups().get(1).build().python()).isEqualTo("==3.11.*");
  }

  @Test
  void theOnlyCondaFileIsTheMainOneWhateverItsName() {
    files.put("environment-gpu.yml", "dependencies: ['numpy >=1.20, <2']");
    assertThat(best().packages()).containsExactly("numpy>=1.20,<2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "https://me:se/cret@example.org/tool.whl",
        "https://example.org/tool.whl?private_token=secret",
        "https://example.org/aB3secretsecretsecret/tool.whl"
      })
  void aTokenInAUrlIsNeverQuoted(String url) {
    files.put("requirements.txt", url);
    assertThat(best().passedOn()).containsExactly("https://example.org/tool.whl");
  }

  @Test
  void pipReadsAListThatOnlyItUnderstandsAndThePreviewQuotesIt() {
    files.put("requirements.txt", "numpy\n-e .\ngit+https://me:secret@example.org/tool");
    files.put("setup.py", "setup(name='swarm')");
    assertThat(manifests().isReadByPip()).isTrue();
    assertThat(best().passedOn()).containsExactly("git+https://example.org/tool");
    assertThat(best().projects()).containsExactly(".");
  }

  @Test
  void aBareScriptGetsTheWellKnownPackagesThatItImportsAndNoGuess() {
    files.put("run.py", "import os, numpy.linalg, mystery\nfrom tools import grid\nimport pandas");
    files.put("pandas.py", "");
    files.put("tools/grid.py", "from . import draw\nfrom skimage import io");
    files.put("tools/draw.py", "def show():\n    import matplotlib.pyplot");
    files.put("other.py", "import torch");
    files.put("tools/__init__.py", "import datasets");
    files.put("lib/datasets.py", "");
    assertThat(best().packages()).containsExactly("numpy", "scikit-image");
    assertThat(best().ifNeeded()).contains("matplotlib", "pyyaml").doesNotContain("mystery");
  }

  @Test
  void aScriptsOwnBlockOutranksTheProject() {
    files.put("pyproject.toml", NEEDS_NUMPY);
    files.put("run.py", "# /// script\r\n# dependencies = [\r\n#  'six<2',\r\n# ]\r\n# ///\r\n");
    assertThat(best().packages()).containsExactly("six<2");
    assertThat(Manifests.behind(new MemoryTree(files), setups().get(0)).digest())
        .isEqualTo(best().digest());
  }

  @Test
  void aManifestOfAnotherKindIsNamed() {
    files.put("spack.yaml", "");
    files.put("recipe/meta.yaml", "");
    files.put("data/meta.yaml", "");
    assertThat(manifests().unreadable())
        .extracting(Source::place)
        .containsExactly("recipe/meta.yaml", "spack.yaml");
  }
}
