package warpeval.evidence;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test a desk in a folder of its own. */
abstract class DeskFixture {
  Desk desk;

  @BeforeEach
  void setUpDesk(@TempDir Path folder) {
    desk = new Desk(folder);
  }
}
