package warpeval.screen;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.target.PatternMatch;
import warpeval.protocol.target.Seam;
import warpeval.protocol.target.Source;
import warpeval.repo.SourceTree;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.patterns.Detection;
import warpeval.screen.syntax.SourceText;
import warpeval.screen.text.Quotes;

/** Reads the files that hold seams a second time, for their quotes. */
final class Citations implements Function<List<FunctionModel>, List<Citations.Cited>> {
  private static final int MAX_QUOTE = 100;

  /** A seam with what its code shows. */
  record Cited(FunctionModel function, Seam seam, List<Fact> facts) {}

  private final SourceTree tree;
  private final Map<FunctionModel, Detection> findings;

  private Citations(SourceTree tree, Map<FunctionModel, Detection> findings) {
    this.tree = tree;
    this.findings = findings;
  }

  /** In the order of the functions. */
  static List<Cited> of(
      SourceTree tree, List<FunctionModel> functions, Map<FunctionModel, Detection> findings) {
    Map<String, List<FunctionModel>> byFile =
        functions.stream().collect(Collectors.groupingBy(FunctionModel::path));
    Map<FunctionModel, Cited> cited = new HashMap<>();
    for (List<String> batch : Workers.batches(tree, byFile.keySet())) {
      for (List<Cited> file :
          Workers.map(
              batch.stream().map(byFile::get).toList(), () -> new Citations(tree, findings))) {
        file.forEach(each -> cited.put(each.function(), each));
      }
    }
    return functions.stream().map(cited::get).toList();
  }

  @Override
  public List<Cited> apply(List<FunctionModel> functions) {
    String path = functions.get(0).path();
    SourceText source = SourceText.of(path, tree.read(path));
    List<String> lines = source.lines();
    Function<Integer, Source> quote =
        line ->
            Source.at(
                path,
                line,
                line <= lines.size()
                    ? Quotes.cut(lines.get(line - 1).strip(), MAX_QUOTE, "...")
                    : "");
    List<Cited> cited = new ArrayList<>();
    for (FunctionModel function : functions) {
      Detection finding = findings.get(function);
      PatternMatch match = finding == null ? null : finding.quoted(quote);
      Seam seam = new Seam(path, function.symbol(), function.line(), match);
      cited.add(new Cited(function, seam, new SeamFacts(seam, function, quote).read()));
    }
    return cited;
  }
}
