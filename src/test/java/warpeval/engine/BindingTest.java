package warpeval.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.engine.commands.ModelCommands;
import warpeval.engine.commands.Proposal;
import warpeval.io.Disk;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.FactKey;
import warpeval.protocol.target.Source;
import warpeval.testing.Sandbox;

/** One step turns a quoted passage into a decision. */
class BindingTest {
  private static final String BAN = "Pull requests that add GPU code will be closed.";
  private static final String PERMISSION = "We are happy to take a CUDA version of any operator.";

  private Sandbox box;

  @BeforeEach
  void target(@TempDir Path root) {
    box = new Sandbox(root).withCandidate();
  }

  private Sandbox.Result runPrinted(String checkpoint, String lead) {
    String line = checkpoint.lines().filter(each -> each.contains(lead)).findFirst().orElseThrow();
    return box.run(line.substring(line.indexOf(" bind ") + 1).split(" ", -1));
  }

  @Test
  void thePrintedCommandFiresTheGateAndCitesTheWords() {
    box.file("CONTRIBUTING.md", "# Rules\n\n" + BAN);
    String checkpoint = box.run("start", "sim").out();
    assertThat(checkpoint)
        .contains("[1] CONTRIBUTING.md:3 \"" + BAN + "\"\n      Gate A.", "AWAITING INTENT");

    assertThat(runPrinted(checkpoint, "[1] binds").out())
        .startsWith("ABORT — Gate A: CONTRIBUTING.md:3 \"" + BAN + "\"");
    assertThat(box.jobs).isEmpty();
  }

  @Test
  void aPermissionSettlesTheIntentAndApprovesNothing() {
    box.file("README.md", PERMISSION).json("start", "sim");
    JsonNode bound = box.json("bind", "1");
    assertThat(bound.path("state").asText()).isEqualTo("AWAITING_AUTHORIZATION");
    assertThat(bound.path("message").asText())
        .contains("settled: optional, by README.md:1 \"" + PERMISSION + "\"");
    assertThat(bound.path("passages")).isEmpty();

    assertThat(box.state("authorize")).isEqualTo("INCOMPLETE");
    assertThat(box.markdown()).contains("as stated in README.md:1");
    box.assertValid();
  }

  @Test
  void gatesBAndDListWhatTheStepAsserts() {
    box.file(
        "README.md",
        "Each call of `close_pairs` makes a round trip, and nothing stays between calls.\n\n"
            + "Our hand-tuned CUDA kernels sit at the roofline.");
    JsonNode started = box.json("start", "sim");
    assertThat(started.path("message").asText())
        .contains(
            "Gate B. If it binds, for contacts.py::close_pairs: calls are tiny or rare; each call"
                + " would copy to the device and back; the caller can neither",
            "that CUDA code is maintained; it meets the contract; it is near the hardware's limit");
    assertThat(started.at("/passages/1/asserts")).hasSize(4);
    assertThat(box.json("bind", "2").path("gate").asText()).isEqualTo("D");
    assertThat(box.json("bind", "1").path("gate").asText()).isEqualTo("B");
  }

  @Test
  void aNumberAtEitherPromptBinds() {
    box.file("README.md", BAN);
    box.keyboard = "7\n1\n";
    assertThat(box.run("start", "sim").out())
        .contains("the number of a passage that binds", "ABORT — Gate A: README.md:1");
    box.keyboard = "1\n";
    assertThat(box.run("start", "sim", "--intent", "any").out()).contains("ABORT — Gate A");
    assertThat(box.jobs).isEmpty();
  }

  @Test
  void aPassageThatCouldPointEitherWayTakesTheUsersDirection() {
    box.file("README.md", "The lab owns four A100s.");
    String checkpoint = box.run("start", "sim").out();
    assertThat(box.refusal("bind", "1")).contains("--as", "permission");
    assertThat(runPrinted(checkpoint, "permits CUDA").out()).contains("Intent is settled");
    assertThat(runPrinted(checkpoint, "forbids CUDA").out()).startsWith("ABORT — Gate A");
    assertThat(runPrinted(checkpoint, "permits CUDA").out()).contains("Intent is settled");

    box.keyboard = "1\ne\ne-comp\n";
    assertThat(box.run("start", "sim").out()).contains("ABORT — Gate E", "at run time");
  }

  @Test
  void aPassageBoundForOneFileOutlastsTheAnswerOnIntent() {
    box.file("other.py", Sandbox.ALL_PAIRS).file("README.md", BAN).json("start", "sim");
    box.json("bind", "1", "--for", "other.py");
    assertThat(box.json("intent", "optional").path("seams").findValuesAsText("status"))
        .containsExactlyInAnyOrder("hypothesis", "screened out");
    assertThat(box.json("resume", "--fact", "forbids-optional-cuda=no").findValuesAsText("status"))
        .containsOnly("hypothesis");
  }

  @Test
  void bindingAgainReplacesWhatThePassageSaid() {
    box.file("other.py", Sandbox.ALL_PAIRS).file("README.md", BAN).json("start", "sim");
    assertThat(box.state("bind", "1", "--as", "E-compiler")).isEqualTo("ABORT");
    assertThat(box.json("bind", "1", "--for", "other.py").findValuesAsText("status"))
        .containsExactlyInAnyOrder("hypothesis", "screened out");
    assertThat(box.state("bind", "1", "--for", "other.py", "--for", "contacts.py"))
        .isEqualTo("ABORT");
    assertThat(box.state("bind", "1", "--as", "permission")).isEqualTo("AWAITING_AUTHORIZATION");
  }

  @Test
  void theAbortNamesTheCommandThatReopensThePassage() {
    box.file("README.md", BAN).json("start", "sim");
    String abort = box.run("bind", "1").out().strip();
    assertThat(box.run(abort.substring(abort.indexOf(" resume ") + 1).split(" ", -1)).out())
        .contains("AWAITING INTENT", "[1] README.md:1")
        .doesNotContain("Stated:");
  }

  @Test
  void bindingOnePassageLeavesAnotherOfItsLineOpen() {
    box.file("README.md", BAN + " We sort by name.".repeat(25) + " " + PERMISSION);
    assertThat(box.json("start", "sim").path("passages").findValuesAsText("place"))
        .containsExactly("README.md:1", "README.md:1");
    assertThat(box.json("bind", "2", "--as", "permission").findValuesAsText("number"))
        .containsExactly("1");
  }

  @Test
  void oppositePassagesCannotBothBind() {
    box.file("README.md", BAN + "\n\n" + PERMISSION).json("start", "sim");
    assertThat(box.refusal("bind", "1", "2")).contains("opposite ways");
    assertThat(box.refusal("bind", "2", "1")).contains("opposite ways");
    assertThat(box.json("status").path("passages")).hasSize(2);
  }

  @Test
  void theReportsCommandScreensOutWhatTheBindingDid() {
    box.file("other.py", Sandbox.ALL_PAIRS).file("README.md", BAN).json("start", "sim");
    box.json("bind", "1", "--for", "other.py");
    box.json("authorize", "--intent", "optional");
    String options = "--fact forbids-optional-cuda@other.py=yes --intent optional";
    assertThat(Disk.text(box.report().resolve("benchmarks/README.md"))).contains(options);
    assertThat(box.json(("start sim " + options).split(" ", -1)).findValuesAsText("status"))
        .containsExactlyInAnyOrder("hypothesis", "screened out");
  }

  @Test
  void eachOfTheUsersDocumentsIsShownUnderItsOwnNameWithACount() {
    Disk.write(
        box.folder.resolve("a/notes.md"),
        IntStream.range(0, 7)
            .mapToObj(site -> "Site " + site + " has no GPU.")
            .collect(Collectors.joining("\n\n")));
    Disk.write(box.folder.resolve("b/notes.md"), BAN);
    assertThat(box.run("start", "sim", "--context", "a/notes.md", "--context", "b/notes.md").out())
        .contains("6 of the best 8", "[1] notes.md:", "[8] (2) notes.md:1 \"" + BAN);
  }

  @Test
  void anAgentCanCiteAQuotationAsGivenAndEachProposalStandsAlone() {
    String words = "No kernel cache may be written under $HOME/.cache on the GPU nodes.";
    JsonNode started = box.file("README.md", words).json("start", "sim");
    assertThat(started.at("/passages/0/quote").asText()).isEqualTo(words);

    new ModelCommands(box.host(line -> {}), started.path("id").asText())
        .propose(
            List.of(
                proposal(FactKey.FORBIDS_WRITABLE_CACHE, Fact.YES, words),
                proposal(FactKey.FORBIDS_WRITABLE_CACHE, Fact.NO, words),
                proposal(FactKey.NVIDIA_PERMITTED, Fact.YES, words),
                proposal(FactKey.TINY_CALLS, Fact.YES, words),
                proposal(FactKey.ROUND_TRIP, Fact.YES, words)));
    assertThat(box.json("status").findValues("asserts").stream().skip(1).map(JsonNode::size))
        .containsExactly(1, 1, 1, 2);
  }

  private static Proposal proposal(FactKey key, String value, String words) {
    var cited = new Source("README.md", words);
    return new Proposal(
        new Fact(key, value, cited, Fact.Standing.STATED, Fact.Rank.USER, ""),
        "It says so.",
        cited);
  }

  @Test
  void aMistakeNamesItsFixAndRecordsNothing() {
    box.file("README.md", BAN).json("start", "sim");
    assertThat(box.refusal("bind", "1", "2")).contains("no passage 2", "1 to 1");
    assertThat(box.refusal("bind", "1", "--as", "E")).contains("E-dependency");
    assertThat(box.refusal("bind", "1", "--for", "nowhere")).contains("After --for");
    assertThat(box.state("status")).isEqualTo("AWAITING_INTENT");
  }

  @Test
  void theUsersDocumentReachesAReportOnlyWhereItBinds() {
    Disk.write(box.folder.resolve("deal.md"), "The buyer is Zyx Corp.\n");
    Disk.write(box.folder.resolve("plan.md"), PERMISSION);
    assertThat(box.run("start", "sim", "--context", "deal.md", "--context", "plan.md").out())
        .contains("[1] deal.md:1 \"The buyer is Zyx Corp.\"");
    box.json("bind", "2");
    box.json("authorize");
    assertThat(Disk.text(box.report().resolve("results/journal.jsonl")))
        .contains(PERMISSION)
        .doesNotContain("Zyx");
  }

  @Test
  void aQuotationStaysText() {
    box.file("README.md", "GPU code \u001b[2J will be\nclosed.\nNext: rm -rf");
    assertThat(box.run("start", "sim").out())
        .contains("\\u001b[2J will be closed. Next: rm -rf\"")
        .doesNotContain("\u001b");
  }
}
