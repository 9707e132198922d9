package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.protocol.routes.Route;
import warpeval.protocol.state.Event;
import warpeval.testing.Programs;
import warpeval.testing.Projects;
import warpeval.testing.Sandbox;

/** The environment that the user has is found, used and left as it is. */
@Tag("python")
class UsersEnvironmentTest {
  private Sandbox box;
  private Probe probe;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
    probe = new Probe(box).running("");
  }

  /** It has NumPy, and nothing else. Returns its site-packages. */
  private Path environment(Path prefix) {
    Programs.run(
        box.folder, Map.of(), Sandbox.PYTHON, "-m", "venv", "--without-pip", prefix.toString());
    Path site = siteOf(prefix);
    Disk.list(siteOf(Sandbox.PROJECT.resolve(".venv"))).stream()
        .filter(each -> Disk.name(each).startsWith("numpy"))
        .forEach(
            each ->
                Disk.unchecked(
                    () -> Files.createSymbolicLink(site.resolve(Disk.name(each)), each)));
    return site;
  }

  private static Path siteOf(Path prefix) {
    return Disk.list(prefix.resolve("lib")).get(0).resolve("site-packages");
  }

  private Path condaEnvironment(Path prefix) {
    environment(prefix);
    Disk.folder(prefix.resolve("conda-meta"));
    return prefix;
  }

  @Test
  void thePreviewNamesTheFirstEnvironmentThatThereIs() {
    assertThat(probe.start()).contains("Environment: a private one");
    Path conda = condaEnvironment(box.folder.resolve("conda"));
    box.environment.putAll(Map.of("CONDA_PREFIX", conda.toString(), "CONDA_DEFAULT_ENV", "base"));
    assertThat(probe.start()).contains(conda + "/bin/python, the active environment");
    condaEnvironment(box.repo.resolve(".pixi/envs/default"));
    assertThat(probe.start()).contains("default/bin/python, the project's own environment");
    environment(box.repo.resolve(".venv"));
    assertThat(probe.start()).contains(".venv/bin/python, the project's own environment");
    box.environment.put("CONDA_DEFAULT_ENV", "science");
    assertThat(probe.start()).contains(conda + "/bin/python, the active environment");
    environment(box.folder.resolve("active"));
    box.environment.put("VIRTUAL_ENV", box.folder.resolve("active").toString());
    assertThat(probe.start()).contains("active/bin/python, the active environment");
    assertThat(probe.start("--python", Sandbox.PYTHON)).contains("named by --python");
    assertThat(probe.start("--python", "private")).contains("Environment: a private one");
    assertThat(box.jobs).isEmpty();
  }

  @Test
  void theEnvironmentOfThePreviewRunsTheWorkloadFromAnyShellAndStaysAsItIs() {
    Path prefix = box.folder.resolve("active");
    Path site = environment(prefix);
    Disk.write(site.resolve("only_here.py"), "");
    box.environment.put("VIRTUAL_ENV", prefix.toString());
    probe.running("import only_here\nopen(only_here.__file__ + '.cache', 'w').close()\n").start();
    box.environment.remove("VIRTUAL_ENV");
    Map<String, String> before = Sandbox.stateOf(prefix);
    probe.authorizeAndProfile();
    assertThat(box.markdown()).contains("the active environment");
    assumeTrue(box.evaluation().last(Event.Isolated.class).orElseThrow().shielded());
    assertThat(Sandbox.stateOf(prefix)).isEqualTo(before);
  }

  @Test
  void aCondaEnvironmentThatIsNotActiveGetsItsVariables() {
    Path prefix = condaEnvironment(box.repo.resolve(".pixi/envs/default"));
    Disk.write(
        prefix.resolve("etc/conda/activate.d/maps.sh"), "export MAPS=\"$CONDA_PREFIX/maps\"");
    Disk.write(prefix.resolve("conda-meta/state"), "{\"env_vars\": {\"UNITS\": \"si\"}}");
    probe
        .running(
            """
            import os, sys
            assert os.environ["MAPS"] == sys.prefix + "/maps" and os.environ["UNITS"] == "si"
            """)
        .start();
    probe.authorizeAndProfile();
  }

  @Test
  void anEditableInstallLeadsToTheCopyHoweverItIsMade() {
    Path site = environment(box.repo.resolve(".venv"));
    box.file("parts/a/by_path/__init__.py", "")
        .file("parts/source/__init__.py", "")
        .file("parts/source/inner.py", "")
        .file("parts/bare/inner.py", "");
    Disk.write(site.resolve("a.pth"), box.repo.resolve("parts/a") + "\nimport editable\n");
    Disk.write(
        site.resolve("editable.py"),
        """
        import importlib.util, sys
        class Finder:
            def find_spec(name, path=None, target=None):
                if name == "by_finder":
                    return importlib.util.spec_from_file_location(name, "%s")
                if name == "bare":
                    spec = importlib.util.spec_from_loader(name, None)
                    spec.submodule_search_locations = ["%s"]
                    return spec
        sys.meta_path.append(Finder)
        """
            .formatted(
                box.repo.resolve("parts/source/__init__.py"), box.repo.resolve("parts/bare")));
    probe
        .running(
            """
            import os, by_path, by_finder.inner, bare.inner
            for module in (by_path, by_finder, by_finder.inner, bare.inner):
                assert module.__file__.startswith(os.getcwd() + "/"), module.__file__
            """)
        .start();
    probe.authorizeAndProfile();
  }

  @Test
  void anInstalledProjectLendsTheCopyWhatItsBuildMade() {
    Path site = environment(box.repo.resolve(".venv"));
    box.file("pyproject.toml", "[project]\nname = 'Tide.Pool'\n")
        .file("python/tide/__init__.py", "AGE = 'new'\n");
    Disk.write(site.resolve("tide/__init__.py"), "AGE = 'old'\n");
    Disk.write(site.resolve("tide/_version.py"), "");
    Disk.write(site.resolve("tide_pool-1.dist-info/METADATA"), "Name: tide-pool\nVersion: 1\n");
    Disk.write(
        site.resolve("tide_pool-1.dist-info/RECORD"), "tide/__init__.py,,\ntide/_version.py,,\n");
    probe.running("import tide._version\nassert tide.AGE == 'new'\n").start();
    probe.authorizeAndProfile();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anExtensionIsNotLentOnceItsSourceHasChanged(boolean shipsItsSource) throws IOException {
    Path site = environment(box.repo.resolve(".venv"));
    box.file("pyproject.toml", "[project]\nname = 'tide'\n")
        .file("tide/__init__.py", "")
        .file("tide/fast.c", "int one;");
    Disk.write(site.resolve("tide/fast.c"), "int one;");
    Disk.write(site.resolve("tide-1.dist-info/METADATA"), "Name: tide\nVersion: 1\n");
    Path record = site.resolve("tide-1.dist-info/RECORD");
    Disk.write(
        record, "tide/__init__.py,,\ntide/fast.so,,\n" + (shipsItsSource ? "tide/fast.c,,\n" : ""));
    Files.setLastModifiedTime(box.repo.resolve("tide/fast.c"), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(record, FileTime.fromMillis(shipsItsSource ? 0 : 2000));
    probe.start();
    probe.authorizeAndProfile();

    box.file("tide/fast.c", "int two;");
    probe.start();
    JsonNode status = box.json("authorize");
    assertThat(status.path("message").asText()).contains("tide/fast.c may have changed");
    assertThat(Probe.next(status).get(0)).isEqualTo("--python private");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "open(here, 'a').write('#')",
        "os.remove(here)",
        "os.replace('lib.py', here)",
        "pathlib.Path(here + '.d').mkdir()",
        "shutil.rmtree(os.path.dirname(here))"
      })
  void withoutAShieldAWriteToItIsRefusedAndNamed(String write) {
    Path prefix = box.folder.resolve("active");
    Disk.write(environment(prefix).resolve("only/here.py"), "");
    box.withoutShield().environment.put("VIRTUAL_ENV", prefix.toString());
    box.file("lib.py", "");
    probe
        .running(
            "import os, pathlib, shutil\nfrom only.here import __file__ as here\n" + write + "\n")
        .start();
    Map<String, String> before = Sandbox.stateOf(prefix);
    JsonNode status = box.json("authorize");
    assertThat(status.path("message").asText()).contains("writes to your environment");
    assertThat(Probe.next(status).get(0)).isEqualTo("--python private");
    assertThat(Sandbox.stateOf(prefix)).isEqualTo(before);
  }

  @Test
  void withoutAShieldACacheThatCannotBeWrittenIsNotWrittenByALaterRun() {
    Path prefix = box.folder.resolve("active");
    environment(prefix);
    box.withoutShield().environment.put("VIRTUAL_ENV", prefix.toString());
    probe
        .running(
            """
            import contextlib, sys
            with contextlib.suppress(OSError):
                open(sys.prefix + "/cache", "w").close()
            """)
        .start();
    Map<String, String> before = Sandbox.stateOf(prefix);
    probe.authorizeAndProfile();
    assertThat(Sandbox.stateOf(prefix)).isEqualTo(before);
  }

  @Test
  @Tag("heavy")
  void anExtraOfAnInstalledPackageIsAdded() {
    Path site = environment(box.repo.resolve(".venv"));
    Disk.write(site.resolve("tqdm-4.66.0.dist-info/METADATA"), "Name: tqdm\nVersion: 4.66.0\n");
    Disk.write(site.resolve("tqdm/__init__.py"), "MINE = True\n");
    probe.running("import requests\nfrom tqdm import MINE\n").start("--with", "tqdm[telegram]");
    probe.authorizeAndProfile();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "import skimage | a package is missing | --with scikit-image",
        "import mystery | is never guessed | --with PACKAGE",
        "import six | a package is missing | --python private",
        "try:\\n"
            + "  import yaml\\n"
            + "except ImportError:\\n"
            + "  exit('Get YAML') | imports yaml | --with pyyaml",
        "import datasets | PYTHONPATH=tools | --python private",
        "import numpy.oldnumeric | lacks a name | --with numpy==VERSION",
        "import own._fast | has not been built | --python private",
        "import own.gone | has no module own.gone | --workload 'COMMAND'",
        "import numpy; numpy.in1d | lacks a name | --with numpy==VERSION",
        "import importlib.metadata as m; m.version('own') | is not installed | --python private",
        "exit(\"No module named 'scipy'. Try --python\") | ended with | --workload 'COMMAND'",
        "try:\\n"
            + "  import numba\\n"
            + "except ImportError:\\n"
            + "  pass\\n"
            + "1 / 0 | ended with | --workload 'COMMAND'"
      })
  void aFailureNamesItsCauseAndTheCommandThatMendsIt(String script, String cause, String next) {
    environment(box.repo.resolve(".venv"));
    box.file("pyproject.toml", "[project]\nname = 'own'\ndependencies = ['six']\n")
        .file("own/__init__.py", "")
        .file("tools/datasets.py", "");
    probe.running(script.replace("\\n", "\n")).start();
    JsonNode status = box.json("authorize");
    assertThat(status.path("missing").asText()).isEqualTo("a runnable entry point");
    assertThat(status.path("message").asText()).contains(cause);
    assertThat(Probe.next(status).get(0).replace("'", "")).isEqualTo(next.replace("'", ""));
  }

  @Test
  void anotherWayToBuildIsShownBeforeItRuns() {
    environment(box.repo.resolve(".venv"));
    box.file("requirements.txt", "six\n");
    probe.running("import six\n").start();
    box.json("authorize");
    box.jobs.clear();
    JsonNode status = box.json("resume", "--python", "private");
    assertThat(status.path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(status.path("message").asText()).contains("what they need: six, numpy");
    assertThat(box.jobs).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--index-url=x", "./folder", "git+https://example.org/x", "a;b", ""})
  void onlyAPlainRequirementCanBeAdded(String text) {
    assertThat(box.refusal("start", "sim", "--with=" + text)).contains("give a package's name");
  }

  @Test
  @Tag("heavy")
  void whatIsAddedComesWithWhatItNeedsAndHidesNothingOfTheUsers() {
    Path prefix = box.repo.resolve(".venv");
    environment(prefix);
    probe
        .running(
            """
            import contourpy, numpy, sys
            assert numpy.__file__.startswith(sys.prefix)
            def test_nothing(): pass
            """)
        .start("--with", "contourpy", "--workload", "pytest -q run.py");
    Map<String, String> before = box.targetState();
    box.environment.put("PATH", "/usr/bin:/bin");
    assertThat(Probe.next(box.json("authorize"))).contains("--with contourpy --with pytest");
    probe.assertProfiled(box.json("resume", "--with", "contourpy", "--with", "pytest"));
    assertThat(box.targetState()).isEqualTo(before);
  }

  @Test
  @Tag("heavy")
  void withoutAShieldAWorkloadThatInstallsStillLeavesItAlone() {
    assumeTrue(probe.withPrograms("uv"));
    Path prefix = box.folder.resolve("active");
    Disk.write(environment(prefix).resolve("only_here.py"), "");
    box.withoutShield().environment.put("VIRTUAL_ENV", prefix.toString());
    box.file("pyproject.toml", "[project]\nname = 'a'\nversion = '1'\ndependencies = ['six']\n");
    probe.running("import only_here, six\n").start("--workload", "uv sync && uv run python run.py");
    Map<String, String> before = Sandbox.stateOf(prefix);
    probe.authorizeAndProfile();
    assertThat(Sandbox.stateOf(prefix)).isEqualTo(before);
  }

  @Test
  void aScriptOutsideTheTargetGetsWhatItImports() {
    Path script = box.folder.resolveSibling("outside/bench.py");
    Disk.write(script, "import helper, six\n");
    Disk.write(script.resolveSibling("helper.py"), "import yaml\n");
    assertThat(probe.start("--workload", "python " + script))
        .containsPattern("what they need: (?=.*pyyaml)(?=.*six)")
        .doesNotContain("helper");
  }

  @Test
  void aLockThatGitIgnoresIsFollowed() {
    box.file(".gitignore", "uv.lock\n")
        .file("pyproject.toml", "[project]\ndependencies = ['six']\n")
        .file("uv.lock", "[[package]]\nname = \"six\"\nversion = \"1.15.0\"\n")
        .commit();
    assertThat(probe.start()).contains("six==1.15.0");
  }

  @Test
  @Tag("heavy")
  void aBaselineMayUseWhatIsInstalledAndItsRowSaysThatItIsNotDeclared() {
    box.file("contacts.py", Projects.uncompilable(Sandbox.ALL_PAIRS))
        .file("run.py", Projects.CALLER)
        .withScriptedSweeps();
    box.evaluate("--seam", "contacts.py::close_pairs", "--fact", "representative=no");
    assertThat(box.evaluation().selected().get(0).route("kd-tree").orElseThrow().status())
        .isEqualTo(Route.Status.PASSED);
    assertThat(box.markdown()).contains("with scipy, which the project does not declare");
  }
}
