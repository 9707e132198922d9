package warpeval.screen.patterns;

import org.jspecify.annotations.Nullable;
import warpeval.screen.model.FunctionModel;

/** Looks for one class of pattern. */
interface Detector {
  /** The clearest spelling of the pattern in this function, if it has one. */
  @Nullable Finding find(FunctionModel function);
}
