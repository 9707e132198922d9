package warpeval.repo.copies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import warpeval.io.Disk;
import warpeval.io.HostError;
import warpeval.repo.Snapshot;
import warpeval.repo.snapshots.Snapshots;
import warpeval.testing.Sandbox;

/** Where the links of a scratch copy lead, on a host with no shield unless a test gives one. */
class LinksTest {
  private Sandbox box;
  private Path space;
  private Path copy;

  @BeforeEach
  void project(@TempDir Path root) {
    box = new Sandbox(root).withCandidate().file("runs/own.txt", "precious");
    space = box.folder.resolve("space");
    copy = box.folder.resolve("scratch/copy");
    List.of("results/out.txt", "one.txt", "deep/two.txt", "three.txt")
        .forEach(path -> Disk.write(space.resolve(path), "precious"));
  }

  private static void link(Path link, Object to) {
    Disk.unchecked(() -> Files.createSymbolicLink(link, Path.of(to.toString())));
  }

  private ScratchCopy fill(Predicate<Path> shield) {
    var filled = new ScratchCopy(copy, copy.resolveSibling(""), shield);
    try (Snapshot snapshot = Snapshots.open(box.repo, null, false)) {
      snapshot.copyTo(filled);
    }
    return filled;
  }

  @ParameterizedTest
  @ValueSource(strings = {"tracked", "untracked", "no repository"})
  void everyKindOfLinkIsReadAndNoneIsWrittenThrough(String kind) throws IOException {
    if (kind.equals("untracked")) {
      box.commit();
    }
    link(box.repo.resolve("results"), "../space/results");
    link(box.repo.resolve("absolute"), space.resolve("one.txt"));
    link(box.repo.resolve("chained"), "results/out.txt");
    link(box.repo.resolve("sideways"), "results/../three.txt");
    link(box.repo.resolve("dangling"), "../space/new.txt");
    link(box.repo.resolve("around"), "../space/back/runs");
    link(box.repo.resolve("quiet"), "/dev/null");
    link(space.resolve("back"), box.repo);
    link(space.resolve("results/further"), "../deep");
    link(space.resolve("results/home"), box.repo.resolve("runs"));
    link(space.resolve("results/loop"), "loop");
    if (kind.equals("tracked")) {
      box.commit();
    }
    var before = List.of(Disk.list(box.repo), Disk.list(space));
    assertThat(fill(path -> false).standIns())
        .containsExactly("absolute", "dangling", "results", "sideways");
    for (String path :
        List.of("chained", "absolute", "sideways", "results/further/two.txt", "around/own.txt")) {
      assertThat(copy.resolve(path)).hasContent("precious");
      Files.writeString(copy.resolve(path), "spoiled");
    }
    Files.writeString(copy.resolve("dangling"), "new");
    assertThat(List.of("results/out.txt", "runs/own.txt", "results/home/own.txt"))
        .allSatisfy(path -> assertThat(copy.resolve(path)).hasContent("spoiled"));
    assertThat(
            List.of("results/out.txt", "one.txt", "deep/two.txt", "three.txt", "back/runs/own.txt"))
        .allSatisfy(path -> assertThat(space.resolve(path)).hasContent("precious"));
    assertThat(List.of(Disk.list(box.repo), Disk.list(space))).isEqualTo(before);
    assertThat(Files.readSymbolicLink(copy.resolve("quiet"))).hasToString("/dev/null");
    fill(path -> false);
    assertThat(copy.resolve("results/out.txt")).hasContent("precious");
  }

  @Test
  void aLinkToAFolderAboveTheProjectFindsTheCopyThere() throws IOException {
    link(box.repo.resolve("up"), "..");
    fill(path -> false);
    Files.writeString(copy.resolve("up/sim/runs/own.txt"), "spoiled");
    assertThat(copy.resolve("runs/own.txt")).hasContent("spoiled");
    assertThat(copy.resolve("up/space/one.txt")).hasContent("precious");
    assertThat(box.repo.resolve("runs/own.txt")).hasContent("precious");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sim/data", "space/results"})
  void whatIsTooLargeToCopyIsShieldedOrStopsTheWork(String place) throws IOException {
    link(box.repo.resolve("results"), "../space/results");
    Path huge = Disk.folder(box.folder.resolve(place)).resolve("huge.bin");
    try (var sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength(Files.getFileStore(box.folder).getTotalSpace());
    }
    assertThatThrownBy(() -> fill(path -> false))
        .isInstanceOf(HostError.class)
        .hasMessageContaining("no room");
    List<Path> shielded = new ArrayList<>();
    assertThat(fill(shielded::add).shared()).hasSize(1);
    assertThat(shielded).singleElement().matches(huge::startsWith);
  }
}
