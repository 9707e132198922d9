package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.CAPACITY;

import org.jspecify.annotations.Nullable;
import warpeval.protocol.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Library;
import warpeval.screen.model.Sighting;

/** Class 6: a buffer of fixed capacity that a functional framework updates by copying. */
final class MutableStructures implements Detector {
  @Override
  public @Nullable Finding find(FunctionModel function) {
    Sighting update = function.find(Act.SCATTER, 0);
    if (update == null
        || !function.mentions(CAPACITY)
        || function.libraries().stream()
            .noneMatch(library -> library.hasDevices() && library != Library.CUPY)) {
      return null;
    }
    String what = "fills a buffer of fixed capacity through functional updates";
    return Finding.of(PatternClass.MUTABLE_STRUCTURE, Clarity.LIKELY, what, update.line())
        .withMemory();
  }
}
