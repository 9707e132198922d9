package warpeval.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import warpeval.engine.session.Host;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    followHomeVariable();
    var terminal =
        new Terminal(writer(FileDescriptor.out), writer(FileDescriptor.err), Terminal.keyboard());
    Runtime.getRuntime().addShutdownHook(new Thread(terminal::stopped));
    Host host = Host.real(System.getProperty("warpeval.command", "warp-eval"), terminal::progress);
    int status = Cli.run(host, terminal, arguments);
    terminal.finished();
    System.exit(status);
  }

  /** Java asks the account database, which containers and clusters often leave wrong or empty. */
  private static void followHomeVariable() {
    String home = System.getenv("HOME");
    if (home != null && File.separator.equals("/") && home.startsWith("/")) {
      System.setProperty("user.home", home);
    }
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}
