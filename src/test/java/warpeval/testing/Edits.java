package warpeval.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import warpeval.io.Disk;

/** An author's working copy of a target, and the diffs that real programs make of it. */
public record Edits(Path target, Path copy) {
  public static Edits of(Path target) {
    Path copy = target.resolveSibling("edited");
    Disk.delete(copy);
    Disk.copy(target, copy);
    return new Edits(target, copy);
  }

  public Edits write(String path, String text) {
    Disk.write(copy.resolve(path), text);
    return this;
  }

  public Edits replace(String path, String old, String replacement) {
    String text = Disk.text(copy.resolve(path));
    assertThat(text).contains(old);
    return write(path, text.replace(old, replacement));
  }

  public byte[] gitDiff() {
    return output("git add -AN && git diff");
  }

  /** What a shell command prints in the copy. */
  public byte[] output(String command) {
    var shell = new ProcessBuilder("sh", "-c", command).directory(copy.toFile());
    shell.environment().put("GIT_CONFIG_GLOBAL", "/dev/null");
    return Disk.unchecked(
        () ->
            shell
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .getInputStream()
                .readAllBytes());
  }

  /** Saves the diff beside the target, and gives its name. */
  public String saved() {
    Disk.write(target.resolveSibling("my.patch"), gitDiff());
    return "my.patch";
  }
}
