package warpeval.cli;

import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.Console;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.io.Quoting;
import warpeval.io.Schemas;

/** Results go to standard output, and progress and errors to standard error. */
public final class Terminal {
  private final PrintWriter out;
  private final PrintWriter err;
  private final @Nullable BufferedReader keyboard;
  private final long startedNanos = System.nanoTime();
  private boolean working;
  private boolean stopped;
  private String afterInterruption = "Finished work is kept, and `resume` goes on from there.";

  /** {@code keyboard} is null where no person can answer a prompt. */
  public Terminal(PrintWriter out, PrintWriter err, @Nullable BufferedReader keyboard) {
    this.out = out;
    this.err = err;
    this.keyboard = keyboard;
  }

  @SuppressWarnings("SystemConsoleNull") // Java 17 has no Console.isTerminal to call directly.
  static @Nullable BufferedReader keyboard() {
    Console console = System.console();
    return console != null && isTerminal(console) ? new BufferedReader(console.reader()) : null;
  }

  /** Some later Java releases give a console even to a pipe. */
  private static boolean isTerminal(Console console) {
    try {
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }

  PrintWriter out() {
    return out;
  }

  void print(String text) {
    out.println(Quoting.printable(text));
  }

  void printJson(String schema, Object document) {
    out.print(Json.pretty(Schemas.require(schema, Json.tree(document))));
    out.flush();
  }

  synchronized void error(String message) {
    working = false;
    if (!stopped) {
      err.println("warp-eval: " + Quoting.printable(message));
    }
  }

  public synchronized void progress(String message) {
    working = true;
    if (!stopped) {
      long seconds = Duration.ofNanos(System.nanoTime() - startedNanos).toSeconds();
      err.println(String.format(Locale.ROOT, "[%3d s] %s", seconds, Quoting.oneLine(message)));
    }
  }

  synchronized void finished() {
    working = false;
  }

  /**
   * The process is ending. Work that a signal cut short gets one line, and what it then throws
   * none.
   */
  synchronized void stopped() {
    if (working) {
      error("Interrupted. " + afterInterruption);
    }
    stopped = true;
  }

  /** For work that {@code resume} does not take up. */
  synchronized void ifInterrupted(String advice) {
    afterInterruption = advice;
  }

  /**
   * Asks until one of the answers, or a passage's number, is typed. Empty with no keyboard, or on
   * an empty line.
   */
  Optional<String> ask(String question, List<String> answers, List<String> passages) {
    String others = passages.isEmpty() ? "" : ", the number of a passage that binds";
    while (keyboard != null) {
      out.print(
          question + " [" + String.join("/", answers) + others + ", or Enter to decide later] ");
      out.flush();
      String typed =
          Disk.unchecked(() -> Optional.ofNullable(requireNonNull(keyboard).readLine()))
              .orElse("")
              .strip()
              .toLowerCase(Locale.ROOT);
      if (typed.isEmpty()) {
        break;
      }
      List<String> begun =
          answers.stream().filter(each -> each.toLowerCase(Locale.ROOT).startsWith(typed)).toList();
      Optional<String> answer =
          begun.stream()
              .filter(each -> begun.size() == 1 || each.equalsIgnoreCase(typed))
              .findFirst()
              .or(() -> passages.stream().filter(typed::equals).findFirst());
      if (answer.isPresent()) {
        return answer;
      }
    }
    return Optional.empty();
  }
}
