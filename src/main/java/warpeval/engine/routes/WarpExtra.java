package warpeval.engine.routes;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.util.Optional;
import warpeval.io.Json;
import warpeval.io.TextFiles;
import warpeval.repo.SourceTree;

/** Declares Warp as a named extra, so that the default install stays as it is. */
public final class WarpExtra {
  public static final String FILE = "pyproject.toml";

  private WarpExtra() {}

  /** The new {@code pyproject.toml}; empty where there is none that can take the extra. */
  public static Optional<byte[]> added(SourceTree base, String warpVersion) {
    if (!base.paths().contains(FILE)) {
      return Optional.empty();
    }
    JsonNode project = parse(base.read(FILE)).path("project");
    if (!project.isObject()
        || project.path("dynamic").toString().contains("optional-dependencies")) {
      return Optional.empty();
    }
    String extra = "warp = [\"warp-lang~=" + warpVersion + "\"]";
    var edit = new ManifestEdit(base.read(FILE));
    edit.find("\\[project\\.optional-dependencies]\\s*(#.*)?")
        .ifPresentOrElse(
            line -> edit.insert(line + 1, extra),
            () -> edit.append("[project.optional-dependencies]", extra));
    // An inline table, or an extra of that name, makes the edit invalid.
    return Optional.of(edit.bytes())
        .filter(bytes -> parse(bytes).path("project").path("optional-dependencies").has("warp"));
  }

  private static JsonNode parse(byte[] toml) {
    try {
      return new TomlMapper().readTree(TextFiles.decode(toml));
    } catch (JsonProcessingException invalid) {
      return Json.MAPPER.missingNode();
    }
  }
}
