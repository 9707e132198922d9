package warpeval.screen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import warpeval.fuzz.Fuzzer;
import warpeval.io.TextFiles;
import warpeval.protocol.target.Seam;
import warpeval.screen.model.reading.ModuleReader;
import warpeval.screen.syntax.Parser;
import warpeval.screen.syntax.SourceText;

/** A Python file or a notebook, from its bytes to its seams and their facts. */
class PythonFuzzer implements Fuzzer {
  private static final int NAMED = 8;

  @Override
  public List<byte[]> seeds(Path folder) {
    List<String> seeds = new ArrayList<>();
    seeds.add(
        """
        {"cells": [{"cell_type": "code", "source": "%%bash\\nls"}, {"cell_type": "code", "source": [
        "!pip list\\n", "def near(points):\\n", "    return KDTree(points).query_pairs(1)"]}]}
        """);
    seeds.add(
        """
        from .. import b as c
        from pkg.a import *
        nn = import_module("torch.nn")
        class A[T](B, k=1):
          def __init__(self): self.layer = nn.Sequential(nn.Linear(2, 3))
          @cuda.jit
          async def f(self, a: int = 0x1F, *b):
            match a:
              case {"k": [b, *_]} if b: yield f'{a['k']!r:>{b}}'
            with (open(a) as b, c as d): x = [(y := e) for e, g in product(a, b) if e]
            try: return self.layer(lambda q: -q ** 2.5e-3j)
            except* A: raise B from None
        """);
    for (Path sample : Screens.samples()) {
      // One function at a time, under the sample's imports: short inputs run faster.
      List<String> parts = List.of(TextFiles.read(sample, "sample").split("\n(?=def )"));
      parts.stream().skip(1).forEach(function -> seeds.add(parts.get(0) + "\n" + function));
    }
    return seeds.stream().map(text -> text.getBytes(UTF_8)).toList();
  }

  @Override
  public void read(byte[] input, Path folder) {
    String path = input.length > 0 && input[0] == '{' ? "pkg/a.ipynb" : "pkg/a.py";
    // Only a function that is named and matches nothing is tested for Gate C and for being serial.
    List<String> seams = new ArrayList<>(List.of(path));
    if (!SourceText.isNotebook(path)) {
      ModuleReader.definitions(new Parser().parse(SourceText.of(path, input)).module()).stream()
          .map(ModuleReader.Definition::symbol)
          .filter(symbol -> symbol.matches("[\\w.]+"))
          .limit(NAMED)
          .forEach(symbol -> seams.add(path + "::" + symbol));
    }
    Screening screening =
        Screener.screen(new OneFile(path, input), new ScreenScope(seams, List.of(), List.of()));
    for (Seam seam : screening.seams()) {
      if (seam.match() != null) {
        assertThat(seam.match().lines()).as("the lines that show %s", seam.id()).isNotEmpty();
      }
    }
  }
}
