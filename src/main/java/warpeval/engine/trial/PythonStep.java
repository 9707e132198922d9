package warpeval.engine.trial;

import java.util.List;
import java.util.stream.Stream;
import warpeval.io.Bundle;
import warpeval.io.Disk;
import warpeval.recipes.Recipes;

/**
 * A step that is one request to the Python side.
 *
 * @param source what it tries, under the scratch folder's tools
 */
record PythonStep(String name, Kind kind, String source) {
  private static final String PROGRAMS = "warp_eval/trial/programs";

  enum Kind {
    STOPWATCH,
    DRIVER,
    MEMORY,
    RECIPE,
    TENSORS,
    PROGRAM;

    boolean needsGpu() {
      return this != RECIPE && this != PROGRAM;
    }

    /** The test double stands in for Warp's half of CUDA alone. */
    boolean bypassesWarp() {
      return this == DRIVER || this == TENSORS;
    }
  }

  /** These measure, so each has the GPU to itself. */
  static List<PythonStep> ofTheHarness() {
    return List.of(
        new PythonStep("stopwatch", Kind.STOPWATCH, ""),
        new PythonStep("driver calls", Kind.DRIVER, ""),
        new PythonStep("device memory", Kind.MEMORY, ""));
  }

  /** These mostly compile, so they run side by side, the longer ones first. */
  static List<PythonStep> ofKernels(Bundle bundle) {
    Stream<PythonStep> recipes =
        Recipes.of(bundle).all().stream()
            .map(
                each ->
                    new PythonStep("recipe " + each.name(), Kind.RECIPE, "recipes/" + each.name()));
    Stream<PythonStep> programs =
        Disk.list(bundle.path("scripts/" + PROGRAMS)).stream()
            .map(Disk::name)
            .filter(file -> file.matches("[a-z]\\w*\\.py"))
            .map(
                file ->
                    new PythonStep(
                        "program " + file.replace(".py", ""), Kind.PROGRAM, PROGRAMS + "/" + file));
    var tensors = new PythonStep("PyTorch tensors", Kind.TENSORS, "recipes");
    return Stream.of(recipes, Stream.of(tensors), programs).flatMap(steps -> steps).toList();
  }
}
