package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.html.HtmlRenderer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Disk;
import warpeval.testing.Sandbox;

class EvidenceCommandsTest {
  private Sandbox box;

  @BeforeEach
  void makeFolder(@TempDir Path folder) {
    box = new Sandbox(folder);
  }

  private void save(String file, String text) {
    Disk.write(box.folder.resolve(file), text);
  }

  @Test
  void aNameFromATraceStaysText() {
    save("p", "name,latency_ms\n<img src=x> [a](b) `c` \u001b[2J,5\n");
    String markdown = box.run("evidence", "p").out();
    assertThat(markdown).contains("- Status: **TRUSTED**").doesNotContain("\u001b");
    assertThat(HtmlRenderer.builder().build().render(Parser.builder().build().parse(markdown)))
        .contains("&lt;img")
        .doesNotContain("<img", "<a ");
  }

  @Test
  void reportsOfOneRunAreJoinedAndOtherFilesAreKeptApart() {
    save("a", Fixtures.KERNELS);
    save("b", Fixtures.NSIGHT_TEXT);
    save("c", Fixtures.KERNELS);
    assertThat(box.json("evidence", "a", "b").at("/provenance/reports").asText())
        .contains("kern_sum", "api_sum");
    assertThat(box.json("evidence", "a", "c").path("packets")).hasSize(2);
    assertThat(box.refusal("evidence", "a", "absent")).contains("absent is not a file");
  }

  @ParameterizedTest
  @CsvSource({
    "a slow, 0",
    "a slow --fail-on-regression, 1",
    "--fail-on-regression a slow, 1",
    "a near --fail-on-regression, 0",
    "slow a --fail-on-regression, 0",
    "a near --fail-on-regression 1.2, 1",
    "--fail-on-regression=2 a slow, 0",
    "a slow --fail-on-regression=soon, 2",
    "a slow --fail-on-regression=0.5, 2",
    "a other, 0",
    "a other --fail-on-regression, 2"
  })
  void onlyARegressionOfTheRatioFails(String arguments, int status) {
    save("a", Candle.step(60));
    save("near", Candle.step(109));
    save("slow", Candle.step(110));
    save("other", Fixtures.PSTATS);
    assertThat(box.run(("compare " + arguments).split(" ", -1)).exit()).isEqualTo(status);
  }

  /** A report of one seam, in which a word is replaced wherever it stands. */
  private void report(String name, String from, String to) {
    save(
        name + "/report.json",
        Desk.json(
                "{'commit':'c1','seams':[{'symbol':'f','workload':{'text':'900"
                    + " points'},'solutions':[{'time':{'file':'results/r.jsonl','case':'warp'}}]}]}")
            .replace(from, to));
    save(
        name + "/results/r.jsonl",
        Desk.json(
                "{'case':'warp','env':{'host':'h1','versions':{'warp':'1.18'}},'timing':{'seconds':0.25,'samples_s':[0.25]},'host':{'peak_bytes':1000}}\n")
            .replace(from, to));
  }

  @ParameterizedTest
  @CsvSource({
    "1.18, 1.19, 0, 'warp: 1.18, then 1.19'",
    "0.25, 0.375, 1, 'f, warp: time rose 1.50×'",
    "1000, 2000, 1, host memory rose",
    "h1, h2, 2, 'host: h1, then h2'",
    "c1, c2, 2, commit",
    "900, 90, 2, the inputs of f",
    "timing, error, 2, no benchmark record"
  })
  void twoReportsAreComparedByTheirRawRecords(String from, String to, int status, String text) {
    report("a", from, from);
    report("b", from, to);
    Sandbox.Result result = box.run("compare", "a", "b", "--fail-on-regression");
    assertThat(result.out()).contains(text);
    assertThat(result.exit()).isEqualTo(status);
  }

  @Test
  void aRouteThatStoppedWorkingIsARegression() {
    report("a", "warp", "warp");
    report("b", "warp", "current");
    save(
        "a/results/r.jsonl",
        Disk.text(box.folder.resolve("a/results/r.jsonl"))
            + Disk.text(box.folder.resolve("b/results/r.jsonl")));
    assertThat(box.json("compare", "a", "b").path("regressions").toString())
        .contains("f, warp was measured in the baseline");
  }

  @Test
  void aReportIsReadOnlyWithinItsDirectory() {
    report("a", "c1", "c1");
    report("b", "results/", "../a/results/");
    assertThat(box.refusal("compare", "a", "b")).contains("which is not in it");
    assertThat(box.refusal("compare", "a", "a/report.json")).contains("two report directories");
  }
}
