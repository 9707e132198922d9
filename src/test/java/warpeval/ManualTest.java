package warpeval;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.node.AbstractVisitor;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.parser.Parser;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import warpeval.choices.Choice;
import warpeval.choices.ConfigFile;
import warpeval.cli.OwnProcess;
import warpeval.io.Disk;
import warpeval.io.Quoting;
import warpeval.testing.Programs;
import warpeval.testing.Sandbox;

/** The manual is true: its commands run, and what it names exists. */
class ManualTest {
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|(\\S+)");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^(?:\\$ )?(?:scripts/)?warp-eval (.*?)(?:\\s+[#>|].*)?$");

  /** The parts of a page that can be checked. */
  private static final class Page extends AbstractVisitor {
    final List<FencedCodeBlock> blocks = new ArrayList<>();
    final List<String> spans = new ArrayList<>();
    final List<String> links = new ArrayList<>();

    Page(Path file) {
      Parser.builder().build().parse(Disk.text(file)).accept(this);
    }

    @Override
    public void visit(FencedCodeBlock block) {
      blocks.add(block);
    }

    @Override
    public void visit(Code span) {
      spans.add(span.getLiteral());
    }

    @Override
    public void visit(Link link) {
      links.add(link.getDestination());
    }
  }

  static Stream<Path> pages() {
    return Stream.concat(Stream.of(Path.of("README.md")), Disk.list(Path.of("references")).stream())
        .filter(file -> file.toString().endsWith(".md"));
  }

  /** Its files and folders are made up, so a command may be refused, but not for its form. */
  @ParameterizedTest
  @MethodSource("pages")
  void everyCommandAndConfigFileIsAccepted(Path file, @TempDir Path root) {
    Sandbox box = new Sandbox(root).withCandidate().withoutProcesses();
    for (FencedCodeBlock block : new Page(file).blocks) {
      if (block.getInfo().equals("toml") && block.getLiteral().startsWith("version")) {
        Disk.write(root.resolve("manual.toml"), block.getLiteral());
        ConfigFile.find(root.resolve("manual.toml"), root, root).settings();
      }
      for (MatchResult command :
          COMMAND.matcher(block.getLiteral().replace("\\\n", " ")).results().toList()) {
        Sandbox.Result result = box.run(words(command.group(1)));
        // A trial in which no process runs proves nothing.
        int usual = command.group().contains("--trial") ? 1 : 0;
        assertThat(result.exit()).as(command.group() + "\n" + result.err()).isIn(usual, 2);
        assertThat(result.err()).as(command.group()).doesNotContain("--help`");
      }
    }
  }

  private static String[] words(String line) {
    return WORD.matcher(line)
        .results()
        .map(
            word ->
                Stream.of(word.group(1), word.group(2), word.group(3))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow())
        .toArray(String[]::new);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everyLinkAndScriptExists(Path file) {
    var page = new Page(file);
    for (String link : page.links.stream().filter(each -> !each.contains("://")).toList()) {
      List<String> parts = List.of(link.split("#", 2));
      Path target = parts.get(0).isEmpty() ? file : file.resolveSibling(parts.get(0));
      assertThat(target).exists();
      if (parts.size() > 1) {
        assertThat(Disk.text(target).lines().filter(line -> line.startsWith("#")))
            .map(
                heading ->
                    heading
                        .toLowerCase(Locale.ROOT)
                        .replaceAll("^#+ |[^\\w -]", "")
                        .replace(' ', '-'))
            .contains(parts.get(1));
      }
    }
    assertThat(
            page.spans.stream()
                .map(span -> span.replaceFirst(" .*", ""))
                .filter(word -> word.matches("(scripts|src|templates|schemas)/[a-z_./-]+")))
        .allSatisfy(path -> assertThat(Path.of(path)).exists());
  }

  @Test
  void everyCommandAndOptionIsListed(@TempDir Path root) {
    String listed = String.join(" ", new Page(Path.of("references/commands.md")).spans);
    List<String> commands =
        Pattern.compile("(?m)^  ([a-z]+) ")
            .matcher(new Sandbox(root).run("--help").out())
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(commands).contains("start", "mcp");
    assertThat(listed)
        .contains(commands)
        .contains(Stream.of(Choice.values()).map(choice -> "--" + choice.key()).toList());
  }

  /** A block that names a file is saved as it. In a session, each line shown must be printed. */
  @Test
  @Tag("heavy")
  void theWalkThroughGoesAsItSays(@TempDir Path root) {
    var box = new Sandbox(root);
    Path launcher = root.resolve("bin/warp-eval");
    Disk.write(
        launcher,
        "#!/bin/sh\nexec "
            + OwnProcess.COMMAND.stream().map(Quoting::shell).collect(joining(" "))
            + " \"$@\"\n");
    launcher.toFile().setExecutable(true);
    box.environment.put(
        "PATH",
        launcher.getParent()
            + ":"
            + Path.of(Sandbox.PYTHON).getParent()
            + ":"
            + System.getenv("PATH"));
    int commands = 0;
    for (FencedCodeBlock block : new Page(Path.of("references/walkthrough.md")).blocks) {
      if (block.getInfo().startsWith("python")) {
        Disk.write(
            box.folder.resolve(block.getLiteral().lines().findFirst().orElseThrow().substring(2)),
            block.getLiteral());
      } else if (block.getInfo().equals("console")) {
        for (String step : block.getLiteral().substring(2).split("(?m)^\\$ ", -1)) {
          List<String> lines = step.lines().toList();
          String printed = Programs.run(box.folder, box.environment, "sh", "-c", lines.get(0));
          lines.stream()
              .skip(1)
              .forEach(line -> assertThat(printed).containsSubsequence(line.split("…", -1)));
          commands++;
        }
      }
    }
    assertThat(commands).isGreaterThan(4);
  }
}
