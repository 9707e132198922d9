package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.measure.environments.Pythons;
import warpeval.protocol.plan.VersionRange;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** Private environments, built by the real tools from a package index. */
@Tag("python")
@Tag("heavy")
class PrivateEnvironmentTest {
  private static final String PROJECT = "[project]\nname = 'tide-pool'\nversion = '1.5'\n";
  private static final String PROBE =
      """
      import os, six, tide_pool
      from importlib.metadata import version
      assert (six.__version__, version("tide-pool")) == ("1.15.0", "1.5")
      assert tide_pool.__file__.startswith(os.getcwd())
      """;

  private Sandbox box;
  private Probe probe;

  @BeforeEach
  void sandbox(@TempDir Path root) {
    box = new Sandbox(root);
    probe = new Probe(box);
  }

  private void project(String requirement, String backend) {
    box.file("src/tide_pool/__init__.py", "")
        .file(
            "pyproject.toml",
            PROJECT
                + "requires-python = '>=3.10'\ndependencies = ['%s']\n".formatted(requirement)
                + backend);
  }

  @Test
  void pipFollowsTheLockAndInstallsTheProject() {
    project("six", "");
    box.file("uv.lock", "version = 1\n[[package]]\nname = \"six\"\nversion = \"1.15.0\"\n");
    assertThat(probe.running(PROBE).start("--python", "private:pip"))
        .contains("six==1.15.0", "the project itself (.)");
    probe.authorizeAndProfile();
    assertThat(probe.installed()).contains("# From the target: tide-pool==1.5");
  }

  @Test
  void anExtensionThatDoesNotBuildIsNamedWithTheCompilersError() {
    box.file("fast.c", "#include <absent.h>\n")
        .file(
            "setup.py",
            "from setuptools import *\n"
                + "setup(py_modules=[], ext_modules=[Extension('fast', ['fast.c'])])\n");
    probe.running("").start();
    assertThat(box.json("authorize").path("message").asText()).contains("fatal error: absent.h");
  }

  /** Each tool locks an old version, which the manifest then no longer asks for. */
  @ParameterizedTest
  @CsvSource({
    "uv, uv, uv lock, uv run python run.py",
    "poetry, Poetry, poetry lock, poetry run python run.py",
    "pdm, PDM, pdm lock --update-reuse, python run.py"
  })
  void theProjectsToolFollowsItsLock(String tool, String name, String lock, String workload) {
    assumeTrue(probe.withPrograms(tool));
    for (String requirement : List.of("six==1.15.0", "six")) {
      project(
          requirement,
          "[build-system]\nrequires = ['setuptools']\nbuild-backend = 'setuptools.build_meta'\n");
      Programs.run(
          box.repo,
          Map.of(
              "PATH", box.environment.get("PATH"),
              "POETRY_VIRTUALENVS_CREATE", "false",
              "PDM_USE_VENV", "false"),
          "sh",
          "-c",
          lock);
    }
    box.environment.put("CONDA_DEFAULT_ENV", "base");
    assertThat(probe.running(PROBE).start("--workload", workload))
        .contains(tool + ".lock by " + name, "six==1.15.0");
    Map<String, String> before = box.targetState();
    probe.authorizeAndProfile();
    assertThat(box.targetState()).isEqualTo(before);
  }

  @Test
  void pipenvBuildsFromAPipfile() {
    assumeTrue(probe.withPrograms("pipenv"));
    box.file("Pipfile", "[packages]\nsix = '==1.15.0'\n");
    assertThat(probe.running("import six\n").start()).contains("Pipfile by Pipenv");
    probe.authorizeAndProfile();
    assertThat(probe.installed()).contains("six==1.15.0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "micromamba | environment.yml | {channels: [conda-forge], dependencies: [python=3.12,"
            + " six]}",
        "pixi | pixi.toml | [workspace]\\n"
            + "channels = ['conda-forge']\\n"
            + "platforms = ['linux-64']\\n"
            + "[dependencies]\\n"
            + "python = '3.12.*'\\n"
            + "six = '*'"
      })
  void aCondaToolBringsThePythonToo(String tool, String file, String text, @TempDir Path root) {
    assumeTrue(System.getProperty("os.arch").equals("amd64"));
    // Conda's packages do not work from a path with a space.
    box.environment.put("WARP_EVAL_HOME", root.toString());
    assumeTrue(probe.withPrograms(tool));
    box.file(file, text.replace("\\n", "\n"));
    probe
        .running(
            """
            import os, six, sys
            assert sys.version_info[:2] == (3, 12) and os.path.isdir(sys.prefix + "/conda-meta")
            """)
        .start();
    probe.authorizeAndProfile();
  }

  @Test
  void theMembersOfAWorkspaceAreInstalledWithWhatTheyNeed() {
    assumeTrue(probe.withPrograms("uv"));
    box.file(
            "pyproject.toml",
            PROJECT
                + """
                dependencies = ["shapes"]
                [tool.uv]
                workspace.members = ["parts/*"]
                sources.shapes.workspace = true
                """)
        .file("parts/shapes/src/shapes/__init__.py", "import six\n")
        .file(
            "parts/shapes/pyproject.toml",
            "[project]\nname = 'shapes'\nversion = '1'\ndependencies = ['six']\n");
    probe.running("import os, shapes\nassert shapes.__file__.startswith(os.getcwd())\n");
    for (String way : List.of("private", "private:pip")) {
      probe.start("--python", way);
      JsonNode status = box.json("authorize");
      assertThat(status.path("message").asText()).contains("called none of");
    }
  }

  @Test
  void anExtensionIsBuiltAndTheVersionComesFromGit() {
    assumeTrue(probe.withPrograms("uv", "gcc"));
    box.file("pyproject.toml", "[build-system]\nrequires = ['setuptools', 'setuptools-scm']\n")
        .file(
            "setup.py",
            """
            from setuptools import Extension, setup
            setup(name="tide", packages=["tide"], use_scm_version={"write_to": "tide/_version.py"},
                  ext_modules=[Extension("tide.fast", ["fast.c"])])
            """)
        .file("tide/__init__.py", "from . import fast\nfrom ._version import version\n")
        .file(
            "fast.c",
            """
            #include <Python.h>
            static PyModuleDef module = {PyModuleDef_HEAD_INIT, "fast"};
            PyMODINIT_FUNC PyInit_fast(void) { return PyModuleDef_Init(&module); }
            """);
    probe.running("import tide\nassert tide.version == '4.2', tide.version\n");
    box.commit();
    Programs.git(box.repo, "tag", "v4.2");
    probe.start();
    Map<String, String> before = box.targetState();
    probe.authorizeAndProfile();
    assertThat(box.targetState()).isEqualTo(before);
  }

  @Test
  void theDeclaredPythonIsUsedWhereTheUsualOneIsOutsideItsRange() {
    assumeTrue(new Pythons(box.environment).has(VersionRange.of("==3.12.*")));
    probe.withPrograms("uv");
    box.file("pyproject.toml", PROJECT + "requires-python = '==3.12.*'\n");
    probe.running("import sys\nassert sys.version_info[:2] == (3, 12)\n").start();
    probe.authorizeAndProfile();
  }

  @Test
  void versionsThatNoLongerInstallLeadToTheLatest() {
    probe.withPrograms("uv");
    box.file("requirements.txt", "six==0.0.0.1\n");
    probe.running("import six\n").start();
    JsonNode status = box.json("authorize");
    assertThat(status.path("message").asText()).contains("six==0.0.0.1");
    assertThat(Probe.next(status).get(0)).contains("private:latest");
    box.json("resume", "--python", "private:latest");
    probe.authorizeAndProfile();
  }

  @Test
  void aNameThatALaterReleaseDroppedLeadsToAnEarlierOne() {
    probe.withPrograms("uv");
    probe.running("import numpy\nnumpy.product\n").start();
    assertThat(Probe.next(box.json("authorize")).get(0)).isEqualTo("--with 'numpy<2'");
    probe.assertProfiled(box.json("resume", "--with", "numpy<2"));
  }

  @Test
  void aScriptGetsWhatItImportsAndWhatItTurnsOutToNeed() {
    probe.withPrograms("uv");
    probe.running("import six\ndef load():\n    import yaml\ndef no():\n    import tqdm\nload()\n");
    assertThat(probe.start()).contains("what they need: six, numpy", "also pyyaml, tqdm");
    probe.authorizeAndProfile();
    assertThat(probe.installed()).contains("six==", "pyyaml==").doesNotContain("tqdm");
  }

  @Test
  void aManifestThatChangedSinceThePreviewIsNotInstalled() {
    box.file("requirements.txt", "six\n");
    probe.running("").start();
    box.file("requirements.txt", "six\n./other\n");
    assertThat(box.run("authorize").err()).contains("has changed since `start`");
    assertThat(box.jobs).isEmpty();
  }
}
