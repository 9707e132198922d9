package warpeval.cli;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import warpeval.engine.authors.Brief;
import warpeval.engine.checks.PatchCheck;
import warpeval.engine.commands.Authors;
import warpeval.engine.session.Status;
import warpeval.io.TextFiles;
import warpeval.io.UserError;

/** The commands about routes and patches. */
record SolutionCommands(Invocation call) {
  private static final int MOST_PATCH_MIB = 4;

  private static final String SEAM =
      "B1, a symbol or PATH::SYMBOL. Needless if only one seam lacks a patch.";

  @Command(description = "Print all that an author needs to write a seam's patch.")
  int brief(
      @Option(names = "--seam", paramLabel = "SEAM", description = SEAM) @Nullable String seam,
      @Option(
              names = "--kind",
              paramLabel = "baseline|warp",
              description = "Default: the one that is due.")
          @Nullable String kind,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    Brief brief = new Authors(call.host).brief(call.engine.find(id), seam, kind);
    call.print("brief", brief, List.of(brief.text().stripTrailing()));
    return ExitStatus.OK;
  }

  @Command(
      description =
          "Check a patch without spending an attempt, or hand it in to be checked and measured.")
  int solution(
      @Parameters(index = "0", paramLabel = "check|add") String verb,
      @Parameters(
              index = "1",
              paramLabel = "PATCH",
              description = "A diff against the pinned code.")
          String patch,
      @Option(names = "--seam", paramLabel = "SEAM", description = SEAM) @Nullable String seam,
      @Option(
              names = "--kind",
              paramLabel = "baseline|warp",
              description = "Whether it uses Warp. Default: whether it imports Warp.")
          @Nullable String kind,
      @Option(names = "--name", paramLabel = "NAME", description = "Its row's name.")
          @Nullable String name,
      @Option(
              names = "--enable",
              paramLabel = "VAR=VALUE",
              description = "What switches it on. Default: what the brief names.")
          @Nullable String enable,
      @Option(names = "--build", paramLabel = "CMD", description = "Runs once it is applied.")
          @Nullable String build,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    if (!List.of("add", "check").contains(verb)) {
      throw new UserError(
          "There is no `solution "
              + verb
              + "`. Try a patch with `solution check PATCH`, and hand it in with `solution add"
              + " PATCH`.");
    }
    Path file = call.path(patch);
    if (Files.isDirectory(file) || !Files.isReadable(file)) {
      throw new UserError("The patch " + file + " is not a file that can be read. Check the path.");
    }
    var authors = new Authors(call.host);
    String found = call.engine.find(id);
    byte[] diff = TextFiles.bytes(file, "The patch", MOST_PATCH_MIB);
    var handed = new Authors.HandIn(seam, kind, name, enable, build);
    if (verb.equals("add")) {
      return call.show(authors.add(found, diff, handed));
    }
    PatchCheck.Result result = authors.check(found, diff, handed);
    call.print("check", result, List.of(result.text()));
    return result.passed() ? ExitStatus.OK : ExitStatus.INVALID;
  }

  @Command(description = "Skip a baseline route, on the record. `baseline` is an outside author's.")
  int waive(
      @Parameters(paramLabel = "ROUTE") String route,
      @Option(names = "--say", paramLabel = "TEXT", required = true, description = "Your reason.")
          String words,
      @Option(names = "--id", paramLabel = "ID", description = Invocation.ID) @Nullable String id) {
    if (words.isBlank()) {
      throw new UserError("A waiver needs your reason. Give it with --say.");
    }
    Status status = call.engine.waive(call.engine.find(id), route, words);
    call.terminal.progress(route + " is waived");
    return call.show(status);
  }
}
