package warpeval.screen.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import warpeval.protocol.facts.Fact;
import warpeval.protocol.facts.Fact.Standing;
import warpeval.protocol.facts.FactKey;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;

/** Words in a function that bear on its contract, noted while its syntax is at hand. */
public final class Signs {
  /** The first sign for one key. That of {@code DATA} is a shape. */
  public record Sign(FactKey key, String value, int line, Standing standing) {}

  private static final Set<String> WORKER_COUNTS =
      Set.of(
          "workers",
          "n_jobs",
          "num_workers",
          "num_threads",
          "nthreads",
          "n_threads",
          "threads",
          "processes",
          "max_workers");

  /** SciPy's tree queries that take {@code workers}, and use one by default. */
  private static final Set<String> THREADED_QUERIES = Set.of("query", "query_ball_point");

  private final FunctionModel function;
  private final List<Sign> found = new ArrayList<>();

  private Signs(FunctionModel function) {
    this.function = function;
  }

  public static List<Sign> in(Node definition, FunctionModel function) {
    var signs = new Signs(function);
    signs.scan(definition);
    return List.copyOf(signs.found);
  }

  private void scan(Node node) {
    switch (node.kind()) {
      case ATTRIBUTE, NAME, STRING -> word(node);
      case KEYWORD -> setting(node, node.child(0));
      case PARAMETER -> setting(node, node.child(1));
      case CALL -> call(node);
      case SEQUENCE -> shape(node);
      default -> {}
    }
    for (int i = 0; i < node.size(); i++) {
      scan(node.child(i));
    }
  }

  private void word(Node node) {
    String text = node.text();
    switch (text) {
      case "float16", "bfloat16", "float32", "float64", "complex64", "complex128" ->
          observe(FactKey.DTYPE, text, node.line());
      case "no_grad", "inference_mode" -> {
        // Unless it is a decorator, it may cover only part of the function.
        if (!node.is(Kind.STRING)) {
          add(
              FactKey.GRADIENTS,
              Fact.NO,
              node.line(),
              node.line() < function.line() ? Standing.OBSERVED : Standing.INFERRED);
        }
      }
      case "save_for_backward", "custom_vjp", "value_and_grad" ->
          observe(FactKey.GRADIENTS, Fact.YES, node.line());
      default -> {
        if (text.equals("is_cuda")
            || (node.is(Kind.STRING) && (text.equals("cuda") || text.startsWith("cuda:")))) {
          add(FactKey.DEVICE, "CUDA device", node.line(), Standing.INFERRED);
        }
      }
    }
  }

  private void setting(Node named, Node value) {
    String name = named.text();
    if (WORKER_COUNTS.contains(name) && Literals.integer(value, 0) == 1) {
      observe(FactKey.THREADS, name + "=1", named.line());
    } else if (name.equals("parallel") && value.isName("False")) {
      observe(FactKey.THREADS, "parallel=False", named.line());
    } else if (name.equals("requires_grad") && value.isName("True")) {
      observe(FactKey.GRADIENTS, Fact.YES, named.line());
    } else if (name.equals("dtype") && value.isName("float")) {
      observe(FactKey.DTYPE, "float64", named.line());
    }
  }

  private void call(Node call) {
    Node callee = call.child(0);
    if (callee.is(Kind.ATTRIBUTE) && callee.text().equals("cuda")) {
      observe(FactKey.DEVICE, "CUDA device", callee.line());
    }
    boolean queriesTree =
        THREADED_QUERIES.contains(callee.text())
            && function.all(Act.INDEX_QUERY).stream()
                .anyMatch(query -> query.line() == callee.line());
    boolean ofSciPy = function.libraries().contains(Library.SCIPY) || callee.text().contains("_");
    if (queriesTree
        && ofSciPy
        && Literals.keyword(call, "workers") == null
        && Literals.keyword(call, "n_jobs") == null) {
      observe(FactKey.THREADS, "tree query without workers", callee.line());
    }
  }

  /** A literal shape such as {@code (-1, 3)} or {@code (n, 2)}. */
  private void shape(Node tuple) {
    int width = tuple.size() == 2 ? Literals.integer(tuple.child(1), 0) : 0;
    if ((width == 2 || width == 3) && function.mentions(Trait.SPATIAL | Trait.RAY)) {
      Node rows = tuple.child(0);
      if (Literals.integer(rows, 0) == -1 || (rows.is(Kind.CALL) && rows.child(0).isName("len"))) {
        observe(FactKey.DATA, "N×" + width, tuple.line());
      }
    }
  }

  private void observe(FactKey key, String value, int line) {
    add(key, value, line, Standing.OBSERVED);
  }

  private void add(FactKey key, String value, int line, Standing standing) {
    if (found.stream().noneMatch(sign -> sign.key() == key)) {
      found.add(new Sign(key, value, line, standing));
    }
  }
}
