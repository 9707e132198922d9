package warpeval.screen.policy;

import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What stands under a heading, up to the next. The first has no heading and no parent.
 *
 * @param line that of the heading
 */
record ProseSection(
    String heading, int line, int depth, List<ProseBlock> blocks, @Nullable ProseSection parent) {
  /** This section and those that it stands in. */
  Stream<ProseSection> outwards() {
    return Stream.iterate(this, Objects::nonNull, ProseSection::parent);
  }
}
