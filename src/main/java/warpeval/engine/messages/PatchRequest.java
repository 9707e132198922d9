package warpeval.engine.messages;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;
import warpeval.protocol.contract.Binding;

/** Puts a route behind the seam whose file is in the folder, and writes new files beside it. */
public record PatchRequest(String folder, String store, Place seam, Switch route, Source source)
    implements Request<PatchRequest.Reply> {

  /** Where the seam is defined. */
  public record Place(String path, String symbol, int line) {}

  /** The variable, and the value of it that picks the route. */
  public record Switch(String variable, String route, String title, boolean onWarp) {}

  /** What the route is made from. */
  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  public sealed interface Source {}

  /** A finished module. */
  @JsonTypeName("module")
  public record FromModule(String file) implements Source {}

  /** One of a recipe's routes. */
  @JsonTypeName("recipe")
  public record FromRecipe(String file, String entry, String requires, Binding binding)
      implements Source {}

  /** Today's code under its framework's compiler, for arrays of these dtypes. */
  @JsonTypeName("compiler")
  public record UnderCompiler(List<String> dtypes) implements Source {}

  /** Today's code with a serial setting undone. A tree query without workers has no name. */
  @JsonTypeName("threads")
  public record OnThreads(@Nullable String setting, int line) implements Source {}

  /** A route that declines every call, for an author to fill in. */
  @JsonTypeName("skeleton")
  public record Empty() implements Source {}

  /** The name of the route's module, or null where a setting was edited in place. */
  public record Reply(@Nullable String routeFile) {}

  @Override
  public String operation() {
    return "patch";
  }

  @Override
  public Class<PatchRequest.Reply> replyType() {
    return PatchRequest.Reply.class;
  }
}
