package warpeval.terminal;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import warpeval.protocol.plan.Scope;
import warpeval.protocol.plan.Setup;
import warpeval.protocol.plan.WarpRelease;

/** The part of a preview that says which Python runs the target, and all that is installed. */
record EnvironmentText(Setup setup, Scope scope) {
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    lines.add("  Environment: " + setup.describe() + "." + alternative());
    lines.add(installs());
    setup.built().ifPresent(build -> lines.addAll(warnings(build)));
    return lines;
  }

  private String alternative() {
    return setup.kind() == Setup.Kind.GIVEN
        ? ""
        : setup.build() == null
            ? " `--python private` builds another."
            : " `--python EXE` takes one of yours.";
  }

  private String installs() {
    List<String> parts = new ArrayList<>();
    parts.add(
        scope.packages().stream()
            .map(EnvironmentText::withItsChoice)
            .map(each -> each.replaceFirst("; (.*)", " (if $1)"))
            .collect(joining(", ")));
    setup
        .built()
        .ifPresent(
            build -> {
              if (!build.passedOn().isEmpty()) {
                parts.add("as the manifest has it, " + String.join(", ", build.passedOn()));
              }
              if (!build.projects().isEmpty()) {
                parts.add("the project itself (" + String.join(", ", build.projects()) + ")");
              }
            });
    if (!scope.extras().isEmpty()) {
      parts.add("if needed, also " + String.join(", ", scope.extras()));
    }
    return (setup.build() == null
            ? "  Installs beside it, if it lacks them: "
            : "  Installs, with what they need: ")
        + String.join("; ", parts);
  }

  private static List<String> warnings(Setup.Build build) {
    List<String> lines = new ArrayList<>();
    if (!build.leftOut().isEmpty()) {
      lines.add(
          "  Not installed, since PyPI could give a stranger's package for it: "
              + String.join(", ", build.leftOut())
              + ". --with adds one.");
    }
    if (build.pythonIsTooOld()) {
      lines.add(
          "  Warning: the target declares Python %s, and the tool needs %s or later."
                  .formatted(build.python(), Setup.OLDEST_PYTHON)
              + " Give --python EXE, or --python private:latest to drop the declared versions.");
    } else if (!build.findsPython()) {
      lines.add(
          "  Warning: the target declares Python %s, and this host shows none. Install it or uv,"
                  .formatted(build.python())
              + " or give --python EXE.");
    }
    return lines;
  }

  /** The driver can be asked only once processes may start. */
  private static String withItsChoice(String requirement) {
    return WarpRelease.isNamedBy(requirement) && WarpRelease.dependsOnTheGpu(requirement)
        ? "%s (%s for a driver below 580 or a GPU below 7.5)"
            .formatted(requirement, WarpRelease.LAST_WITH_CUDA_12)
        : requirement;
  }
}
