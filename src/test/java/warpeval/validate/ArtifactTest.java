package warpeval.validate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.validate.skill.PatchTarget;

class ArtifactTest extends SampleFixture {
  @ParameterizedTest
  @ValueSource(strings = {Sample.PATCH, Sample.SWEEP, Sample.CENSUS, "benchmarks/README.md"})
  void everyLinkedFileMustExist(String file) {
    assertThat(sample.without(file).codes()).contains("link-broken");
  }

  @ParameterizedTest
  @ValueSource(strings = {"`results/../../notes.txt`", "[notes](../notes.txt)"})
  void aLinkStaysInside(String link) throws IOException {
    Files.writeString(temp.resolve("notes.txt"), "");
    assertThat(sample.swap("night", link).codes()).containsExactly("link-outside");
  }

  @ParameterizedTest
  @ValueSource(strings = {Sample.PATCH, "solutions"})
  void aSymbolicLinkStaysInside(String name) throws IOException {
    Path root = sample.write();
    Path moved = Files.move(root.resolve(name), temp.resolve("moved"));
    Files.createSymbolicLink(root.resolve(name), moved);
    assertThat(Sample.codes(new Validator().validate(root, null))).containsExactly("link-outside");
  }

  @Test
  void symbolicLinksWithinAndToTheDirectoryAreFine() throws IOException {
    Path root = sample.write();
    Files.move(root.resolve(Sample.SWEEP), root.resolve("results/kept"));
    Files.createSymbolicLink(root.resolve(Sample.SWEEP), Path.of("kept"));
    Files.createSymbolicLink(root.resolve("results/loop"), Path.of("."));
    Path alias = Files.createSymbolicLink(temp.resolve("alias"), root);
    assertThat(new Validator().validate(alias, null).findings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Use a mesh here.\n",
        "diff --git a/x b/x\n--- a/x\n+++ b/x\n",
        "--- a/x\n+++ b/x\n@@ -1 +1 @@\n unchanged\n",
        "--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n-cut\n+short\n"
      })
  void aPatchIsAWholeDiffThatChangesSomething(String patch) {
    assertThat(sample.file(Sample.PATCH, patch).codes()).containsExactly("patch-invalid");
  }

  @Test
  void eachPatchIsOfferedToTheRepositoryAtThePinnedCommit() {
    sample.file("solutions/other.patch", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-old\n+stale\n");
    PatchTarget repo =
        (commit, patch) ->
            Optional.of("conflict at " + commit)
                .filter(why -> new String(patch, UTF_8).contains("stale"));
    assertThat(new Validator().validate(sample.write(), repo).findings())
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).isEqualTo("patch-refused");
              assertThat(finding.file()).isEqualTo("solutions/other.patch");
              assertThat(finding.message()).contains("conflict at " + Sample.COMMIT);
            });
  }
}
