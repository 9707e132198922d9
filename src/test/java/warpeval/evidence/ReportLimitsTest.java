package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.evidence.compare.ReportComparison;
import warpeval.io.Disk;
import warpeval.io.UserError;

/** What {@code compare} makes of a directory that is no sound report. */
class ReportLimitsTest extends DeskFixture {
  private static final String RECORD = "{\"case\":\"c\",\"timing\":{\"seconds\":1}}\n";

  private void citing(String file, int seams) {
    String seam = Desk.json("{'symbol':'f','time':{'file':'%s','case':'c'}}", file);
    desk.save(
        "report.json",
        Desk.json(
            "{'commit':'a','seams':[%s]}", String.join(",", Collections.nCopies(seams, seam))));
  }

  private void assertRefused(String cause) {
    assertThatThrownBy(() -> ReportComparison.of(desk.folder(), desk.folder(), Disk::name, 1.5))
        .isInstanceOf(UserError.class)
        .hasMessageContaining(cause);
  }

  @Test
  void aFileThatIsCitedAgainAndAgainIsPaidForEachTime() {
    desk.save("a.jsonl", RECORD + (" ".repeat(1 << 20) + "\n").repeat(8));
    citing("a.jsonl", (int) (Runtime.getRuntime().maxMemory() >> 24));
    assertRefused("more records than fit");
  }

  @Test
  void aLinkThatLoopsOrLeadsOutsideIsNotOpened(@TempDir Path outside) throws IOException {
    Path records = new Desk(outside).save("a.jsonl", RECORD);
    for (Path target : List.of(records, Path.of("link"))) {
      Disk.delete(desk.folder().resolve("link"));
      Files.createSymbolicLink(desk.folder().resolve("link"), target);
      citing("link", 1);
      assertRefused("which is not in it");
    }
  }
}
