package warpeval.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.jdi.AbsentInformationException;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.Location;
import com.sun.jdi.VMDisconnectedException;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.IllegalConnectorArgumentsException;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.EventSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import warpeval.cli.OwnProcess;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.journal.EvaluationFolder;
import warpeval.journal.Journal;

/**
 * Runs a command under a debugger, which holds it after each write to the journal. So it can be
 * killed at an exact point, and the product needs no hook for that.
 */
public record Killer(Sandbox box) {
  /** Decides, from the kinds of event just written, after how long the kill comes. */
  public interface Plan {
    Optional<Duration> after(List<String> events);
  }

  /** Returns the command's children at its death, or nothing if it ran to its end. */
  public Optional<List<ProcessHandle>> run(Plan plan, String... arguments) throws Exception {
    ListeningConnector listener =
        Bootstrap.virtualMachineManager().listeningConnectors().stream()
            .filter(each -> each.transport().name().equals("dt_socket"))
            .findFirst()
            .orElseThrow();
    Map<String, Connector.Argument> settings = listener.defaultArguments();
    settings.get("localAddress").setValue("127.0.0.1");
    String port = listener.startListening(settings).replaceFirst(".*:", "");
    ProcessBuilder builder = OwnProcess.withCudaDouble(box, arguments);
    builder.command().add(1, "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1:" + port);
    Map<Path, Long> seen = new HashMap<>();
    newEvents(seen);
    Process tool = builder.redirectOutput(box.folder.resolve("stdout").toFile()).start();
    try {
      if (!awaitMoment(accept(listener, settings), plan, seen)) {
        assertThat(tool.waitFor()).as(() -> Disk.text(box.folder.resolve("stderr"))).isZero();
        return Optional.empty();
      }
      return Optional.of(tool.descendants().toList());
    } finally {
      tool.destroyForcibly().waitFor();
    }
  }

  private static VirtualMachine accept(
      ListeningConnector listener, Map<String, Connector.Argument> settings)
      throws IOException, IllegalConnectorArgumentsException {
    try {
      return listener.accept(settings);
    } finally {
      listener.stopListening(settings);
    }
  }

  /**
   * A delay is cut short by the next result, so that the kill stays in the step it was meant for.
   */
  private boolean awaitMoment(VirtualMachine tool, Plan plan, Map<Path, Long> seen)
      throws InterruptedException, AbsentInformationException {
    var loading = tool.eventRequestManager().createClassPrepareRequest();
    loading.addClassFilter(Journal.class.getName());
    loading.enable();
    Optional<Duration> delay = Optional.empty();
    try {
      while (true) {
        EventSet stop = tool.eventQueue().remove(delay.map(Duration::toMillis).orElse(0L));
        if (stop == null) {
          return true;
        }
        Object cause = stop.eventIterator().next();
        if (cause instanceof ClassPrepareEvent loaded) {
          List<Location> lines =
              loaded.referenceType().methodsByName("append").get(0).allLineLocations();
          tool.eventRequestManager().createBreakpointRequest(lines.get(lines.size() - 1)).enable();
        } else if (cause instanceof BreakpointEvent) {
          List<String> events = newEvents(seen);
          if (delay.isEmpty()) {
            delay = plan.after(events);
          } else if (!events.equals(List.of("stage_began"))) {
            delay = Optional.of(Duration.ZERO);
          }
          if (delay.filter(Duration::isZero).isPresent()) {
            return true;
          }
        }
        stop.resume();
      }
    } catch (VMDisconnectedException ended) {
      return false;
    }
  }

  private List<String> newEvents(Map<Path, Long> seen) {
    List<String> kinds = new ArrayList<>();
    for (Path folder : Disk.list(box.stateFolder().path().resolve("evaluations"))) {
      Path journal = new EvaluationFolder(folder).journal();
      List<String> lines = Files.exists(journal) ? Disk.text(journal).lines().toList() : List.of();
      lines.stream()
          .skip(seen.getOrDefault(journal, 0L))
          .forEach(
              line ->
                  kinds.add(
                      Disk.unchecked(() -> Json.MAPPER.readTree(line)).path("event").asText()));
      seen.put(journal, (long) lines.size());
    }
    return kinds;
  }
}
