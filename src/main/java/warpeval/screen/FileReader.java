package warpeval.screen;

import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;
import warpeval.screen.model.ModuleModel;
import warpeval.screen.model.reading.ModuleReader;
import warpeval.screen.syntax.Parser;
import warpeval.screen.syntax.SourceText;
import warpeval.screen.syntax.SyntaxProblem;

/** Turns files into models, one at a time, on one thread. Only the model outlives the call. */
final class FileReader implements Function<String, FileReader.Result> {
  /**
   * Past this a Python file is generated, and its tree would not fit the memory that is promised.
   */
  static final int MAX_SOURCE_BYTES = 2 << 20;

  /** Notebooks are mostly output, which is not parsed. */
  static final int MAX_NOTEBOOK_BYTES = 16 << 20;

  private static final int MAX_FUNCTIONS = 20_000;

  /** The name of each function starts with its file's path. */
  private static final int MAX_PATH = 500;

  /**
   * A file that was skipped has no module; one that was read in part has a problem too.
   *
   * @param codeBytes how much Python was parsed
   */
  record Result(@Nullable ModuleModel module, @Nullable Source problem, int codeBytes) {}

  private final SourceTree tree;
  private final Map<String, Map<String, String>> handedOn;
  private final Parser parser = new Parser();
  private final ModuleReader modules = new ModuleReader();

  /** {@code handedOn} has, for a path, the calls that other modules hand on to an array library. */
  FileReader(SourceTree tree, Map<String, Map<String, String>> handedOn) {
    this.tree = tree;
    this.handedOn = handedOn;
  }

  @Override
  public Result apply(String path) {
    if (path.length() > MAX_PATH) {
      return skipped(path, "its path is longer than " + MAX_PATH + " characters");
    }
    SourceText source;
    try {
      int limit = SourceText.isNotebook(path) ? MAX_NOTEBOOK_BYTES : MAX_SOURCE_BYTES;
      if (tree.size(path) > limit) {
        return skipped(path, "larger than " + (limit >> 20) + " MiB");
      }
      source = SourceText.of(path, tree.read(path));
    } catch (UncheckedIOException e) {
      return skipped(path, "cannot be read");
    } catch (SyntaxProblem e) {
      return skipped(path, e.reason());
    }
    if (SourceText.isNotebook(path) && source.codeSize() > MAX_SOURCE_BYTES) {
      return skipped(path, "more than " + (MAX_SOURCE_BYTES >> 20) + " MiB of code");
    }
    Parser.Parsed parsed = parser.parse(source);
    if (ModuleReader.definitions(parsed.module()).size() > MAX_FUNCTIONS) {
      return new Result(
          null,
          new Source(path, "skipped: more than " + MAX_FUNCTIONS + " functions"),
          source.codeSize());
    }
    SyntaxProblem problem = parsed.problem();
    return new Result(
        modules.read(path, parsed, handedOn.getOrDefault(path, Map.of())),
        problem == null
            ? null
            : Source.at(path, problem.line(), "read in part: " + problem.reason()),
        source.codeSize());
  }

  private static Result skipped(String path, String reason) {
    return new Result(null, new Source(path, "skipped: " + reason), 0);
  }
}
