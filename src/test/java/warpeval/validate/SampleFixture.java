package warpeval.validate;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a valid report of its own to edit. */
abstract class SampleFixture {
  @TempDir Path temp;
  Sample sample;

  @BeforeEach
  void makeSample() {
    sample = new Sample(temp.resolve("report"));
  }
}
