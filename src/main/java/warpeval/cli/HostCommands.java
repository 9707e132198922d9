package warpeval.cli;

import picocli.CommandLine.Command;
import warpeval.engine.Doctor;

/** The commands about this host. */
record HostCommands(Invocation call) {
  @Command(description = "Say what this host can and cannot do.")
  int doctor() {
    Doctor doctor = Doctor.examine(call.host);
    call.print(
        "doctor",
        doctor,
        doctor.checks().stream()
            .map(
                check ->
                    "%-4s%s: %s%s"
                        .formatted(
                            check.ok() ? "ok" : "no",
                            check.name(),
                            check.found(),
                            check.ok() ? "" : ". " + check.fix()))
            .toList());
    return ExitStatus.OK;
  }
}
