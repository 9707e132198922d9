package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.protocol.contract.Binding;
import warpeval.protocol.plan.Tolerance;

/** Tries the recipes in these folders on a seam's captures. */
public record BindRequest(
    @JsonUnwrapped CapturedCalls captured,
    List<String> recipes,
    @Nullable Tolerance tolerance,
    boolean trustsRecipe,
    @Nullable NamedFunction oracle)
    implements Request<BindRequest.Reply> {
  /**
   * The closest fit, if there is one.
   *
   * @param reasons by recipe, why it does not fit
   * @param cutShort the recipes for which time ran out
   */
  public record Reply(@Nullable Binding fit, Map<String, String> reasons, List<String> cutShort) {}

  @Override
  public String operation() {
    return "bind";
  }

  @Override
  public Class<BindRequest.Reply> replyType() {
    return BindRequest.Reply.class;
  }
}
