package warpeval.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import warpeval.engine.Host;

/** The entry point. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    var terminal =
        new Terminal(writer(FileDescriptor.out), writer(FileDescriptor.err), Terminal.keyboard());
    Host host = Host.real(System.getProperty("warpeval.command", "warp-eval"), terminal::progress);
    System.exit(Cli.run(host, terminal, arguments));
  }

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}
