package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.BINNED;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.FACE;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.LAYER;
import static warpeval.screen.model.Trait.MESH;
import static warpeval.screen.model.Trait.RANDOM;
import static warpeval.screen.model.Trait.SPATIAL;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TREE;

import java.util.List;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.Library;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;

/**
 * Calls that run a whole algorithm or change a container: trees, meshes, queues, solvers, files.
 */
final class Algorithms {
  private static final List<String> LAYERS =
      List.of(
          "Linear",
          "Dense",
          "Conv",
          "Norm",
          "LU",
          "Pool",
          "Dropout",
          "Softmax",
          "Sigmoid",
          "Tanh",
          "Attention",
          "Transformer",
          "LSTM",
          "GRU",
          "Flatten",
          "Embedding");

  private static final List<String> MESH_LIBRARIES =
      List.of("trimesh.", "igl.", "open3d.", "pyvista.");

  private final Frame frame;

  Algorithms(Frame frame) {
    this.frame = frame;
  }

  /** A container of layers is standard only if everything that was put in it is. */
  static boolean isStandardLayer(Call call) {
    if (!call.name().equals("Sequential")) {
      return LAYERS.stream().anyMatch(call.name()::contains);
    }
    for (int i = 1; i < call.node().size(); i++) {
      Node layer = call.node().child(i);
      if (!layer.is(Kind.CALL) || LAYERS.stream().noneMatch(layer.child(0).text()::contains)) {
        return false;
      }
    }
    return call.all().any(LAYER);
  }

  /** Null when the call is none of these. */
  @Nullable Value apply(Operation operation, Call call) {
    Value all = call.all();
    return switch (operation) {
      case TREE -> all.derive(SUBJECTS, TREE | ARRAY);
      case TREE_QUERY -> query(call);
      case QUERY ->
          call.isMethod() && (call.first().any(TREE) || searchesArrays(call)) ? query(call) : null;
      case MESH_QUERY -> meshQuery(call, MESH | SPATIAL);
      case SINGLE_MESH_QUERY -> frame.loop() == null ? null : meshQuery(call, MESH | SPATIAL);
      case GEOMETRY_QUERY ->
          meshQuery(call, MESH_LIBRARIES.stream().anyMatch(call::isUnder) ? MESH | SPATIAL : 0);
      case LABELLING -> isLibraryLabelling(call) ? did(Act.LABELLING, call) : null;
      case DILATE -> fillsToTheEnd(call) ? did(Act.LABELLING, call) : null;
      case SOLVE -> call.library() == Library.SCIPY ? did(Act.SOLVE, call) : null;
      case APPEND -> call.isMethod() ? append(call) : null;
      case POP -> call.isMethod() && call.operand(2) == null ? did(Act.POP, call) : null;
      case HEAP -> did(Act.HEAP, call);
      case RANDOM -> all.derive(0, RANDOM | (drawsMany(call) ? ARRAY : 0));
      case TRAIN -> did(Act.TRAIN, call);
      case FILE ->
          call.isMethod() && call.first().any(CONSTANT) && call.first().sources() == 0
              ? call.first()
              : did(Act.FILE_ACCESS, call);
      default -> other(call);
    };
  }

  private @Nullable Value other(Call call) {
    if (!call.isMethod()) {
      return null;
    }
    Node receiver = call.node().child(0).child(0);
    if (receiver.is(Kind.SUBSCRIPT) && receiver.child(0).text().equals("at")) {
      frame.see(Act.SCATTER, call.line(), call.second());
      return call.all().derive(SUBJECTS, ARRAY);
    }
    if (call.name().equals("fit") && call.first().any(TREE)) {
      return call.all().derive(SUBJECTS, TREE | ARRAY);
    }
    boolean containment = call.name().equals("contains") && call.second().any(SPATIAL);
    return containment && call.first().any(MESH) ? did(Act.MESH_QUERY, call) : null;
  }

  /** The size comes first, or after the two parameters of a distribution. */
  private static boolean drawsMany(Call call) {
    int size =
        (call.isMethod() ? 1 : 0) + (call.name().matches("randn?|random|standard_normal") ? 0 : 2);
    return call.library() != Library.PYTHON
        && (Literals.keyword(call.node(), "size") != null || call.operand(size) != null);
  }

  /** Whatever answers a query about arrays is an index of them. */
  private boolean searchesArrays(Call call) {
    boolean forNearest = Literals.keyword(call.node(), "k") != null;
    // Sets have an intersection too, but seldom with one array after another.
    boolean asks =
        call.name().startsWith("query")
            || call.name().equals("kneighbors")
            || call.second().loops() != 0;
    return frame.function.canSeeArrays() && asks && (call.second().any(ARRAY) || forNearest);
  }

  private Value query(Call call) {
    // A radius query says that the tree is spatial; so does having seen it built.
    boolean certain =
        !call.isMethod()
            || call.name().contains("_")
            || call.first().any(ARRAY)
            || searchesArrays(call);
    frame.record(
        Act.INDEX_QUERY,
        call.line(),
        call.all().minus(ARRAY | (call.first().any(FACE) ? 0 : FACE)).plus(certain ? ARRAY : 0),
        frame.loop());
    return call.all().derive(SUBJECTS, INDEX | ARRAY);
  }

  /**
   * The target's own functions are judged by their bodies, so this is only noted beside the call.
   */
  private @Nullable Value meshQuery(Call call, long implied) {
    frame.function.words |= implied;
    frame.record(Act.MESH_QUERY, call.line(), call.all().plus(implied), frame.loop());
    return null;
  }

  private static boolean isLibraryLabelling(Call call) {
    return call.library() == Library.SCIPY
        || call.isUnder("measure.")
        || call.isUnder("morphology.")
        || call.isUnder("segmentation.")
        || call.isUnder("csgraph.")
        || call.isUnder("cv2.")
        || call.isUnder("cc3d.");
  }

  /** SciPy repeats a dilation until nothing changes when it is given no positive count. */
  private static boolean fillsToTheEnd(Call call) {
    Node iterations = Literals.keyword(call.node(), "iterations");
    return iterations != null && Literals.integer(iterations, 1) < 1;
  }

  private Value append(Call call) {
    Value item = call.second();
    if (call.name().equals("setdefault") && item.any(BINNED)) {
      frame.see(Act.BUCKET, call.line(), item);
    }
    if (frame.loop() != null) {
      frame.see(Act.COLLECT, call.line(), item);
    }
    String container = Expressions.variableOf(call.node().child(0).child(0));
    if (container != null) {
      frame.update(container, Value.UNKNOWN, item, call.line());
    }
    return Value.UNKNOWN;
  }

  private Value did(Act act, Call call) {
    frame.see(act, call.line(), call.all());
    return call.all().derive(SUBJECTS, 0);
  }
}
