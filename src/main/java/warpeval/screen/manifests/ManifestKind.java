package warpeval.screen.manifests;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import warpeval.screen.manifests.syntax.ManifestFile;
import warpeval.screen.manifests.syntax.Trees;

/** The kinds of manifest, most authoritative first, and where each is looked for. */
enum ManifestKind {
  /** Only the workload says which script counts. */
  SCRIPT("(?!)"),
  PYPROJECT("pyproject\\.toml"),
  SETUP_CFG("setup\\.cfg"),
  SETUP_PY("setup\\.py"),
  METADATA("[^/]+\\.dist-info/metadata|pkg-info"),
  PIXI("pixi\\.toml"),
  PIPFILE("pipfile"),
  REQUIREMENTS(
      "(?:(?:docs?|tests?)/)?[^/]*requirements[^/]*\\.(?:txt|in)|requirements/[^/]+\\.(?:txt|in)"),
  CONDA("(?:[^/]*environment[^/]*|conda|env)\\.ya?ml"),
  LOCK("(?:uv|poetry|pdm|pipfile|pixi)\\.lock|pylock(?:\\.[^/.]+)?\\.toml|conda-lock\\.ya?ml"),
  UV_SETTINGS("uv\\.toml"),
  PYTHON_VERSION("\\.python-version");

  static final List<ManifestKind> OF_A_PROJECT = List.of(PYPROJECT, SETUP_CFG, SETUP_PY);

  private static final Pattern UNREAD =
      Pattern.compile(
          "(?i)(?:(?:conda[._-]?)?(?:recipe)?/)?(?:meta|recipe)\\.ya?ml|spack\\.ya?ml|hatch\\.toml"
              + "|(?:flake|shell|default|devenv)\\.nix|(?:guix|manifest)\\.scm|pants\\.toml"
              + "|(?:module|workspace)\\.bazel|buildout\\.cfg|requirements\\.lock|conda-[^/]+\\.lock"
              + "|spec-file\\.txt|dockerfile|containerfile|(?:apptainer|singularity)(?:\\.def)?");

  private static final int MAX_DEPTH = 2;
  private static final Pattern NOT_THE_PROJECT =
      Pattern.compile(
          "(?:^|/)(?:\\.[^/]*|docs?|tests?|examples?|demos?|benchmarks?|_?vendor(?:ed)?"
              + "|third[-_]?party|extern(?:al)?|node_modules|site-packages|venv|build)/");

  private final Pattern name;

  ManifestKind(String name) {
    this.name = Pattern.compile(name, Pattern.CASE_INSENSITIVE);
  }

  record Located(ManifestKind kind, String path) {}

  /**
   * Hashes make lists and locks long, and metadata holds the README. The rest are typed by hand.
   */
  int mostMebibytes() {
    return this == REQUIREMENTS || this == LOCK || this == METADATA || this == SCRIPT ? 8 : 1;
  }

  /** For the kinds that have one name. */
  String usualName() {
    return name.pattern().replace("\\", "");
  }

  static List<String> unread(List<String> paths) {
    return paths.stream().filter(UNREAD.asMatchPredicate()).toList();
  }

  void read(ManifestFile file, Declarations found) {
    BiConsumer<ManifestFile, Declarations> reader =
        switch (this) {
          case SCRIPT -> PythonFiles::readScript;
          case PYTHON_VERSION -> PythonFiles::readVersion;
          case UV_SETTINGS ->
              (settings, all) -> Pyproject.readUv(settings, Trees.toml(settings), all);
          case PIXI -> CondaNames::readPixi;
          case PYPROJECT -> Pyproject::read;
          case SETUP_CFG -> SetupCfg::read;
          case SETUP_PY -> SetupPy::read;
          case METADATA -> CoreMetadata::read;
          case PIPFILE -> DependencyTables::readPipfile;
          case REQUIREMENTS -> RequirementsFile::read;
          case CONDA -> CondaNames::readEnvironment;
          case LOCK -> LockFile::read;
        };
    reader.accept(file, found);
  }

  /** The manifests at the root or, when it has none, in the nearest folders that do. */
  static List<Located> locate(List<String> paths) {
    for (int depth = 0; depth <= MAX_DEPTH; depth++) {
      var located = new ArrayList<Located>();
      for (String path : paths) {
        int start = afterFolders(path, depth);
        if (start < 0 || path.endsWith(".py") != path.endsWith("setup.py")) {
          continue;
        }
        for (ManifestKind kind : values()) {
          if (kind.name.matcher(path).region(start, path.length()).matches()
              && !NOT_THE_PROJECT.matcher(path).region(0, start).find()) {
            located.add(new Located(kind, path));
          }
        }
      }
      if (located.stream().anyMatch(each -> each.kind() != PYTHON_VERSION)) {
        // A file that both a required and an optional list include must be seen as required.
        Comparator<Located> order =
            Comparator.comparing(Located::kind)
                .thenComparing(manifest -> !Extras.ofFile(manifest.path()).isEmpty());
        return located.stream().sorted(order).toList();
      }
    }
    String version = PYTHON_VERSION.usualName();
    return paths.contains(version) ? List.of(new Located(PYTHON_VERSION, version)) : List.of();
  }

  private static int afterFolders(String path, int count) {
    int start = 0;
    for (int i = 0; i < count; i++) {
      start = path.indexOf('/', start) + 1;
      if (start == 0) {
        return -1;
      }
    }
    return start;
  }
}
