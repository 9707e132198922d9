package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CONVERGENCE;
import static warpeval.screen.model.Trait.DEVICE_ARRAY;
import static warpeval.screen.model.Trait.DISTANCE;
import static warpeval.screen.model.Trait.GRAPH;
import static warpeval.screen.model.Trait.GRID;
import static warpeval.screen.model.Trait.INDEX;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LAYER;
import static warpeval.screen.model.Trait.MAPPED;
import static warpeval.screen.model.Trait.MEASURE;
import static warpeval.screen.model.Trait.NEIGHBOUR;
import static warpeval.screen.model.Trait.ONE_SIDED;
import static warpeval.screen.model.Trait.ORIGINS;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.OVERLAP;
import static warpeval.screen.model.Trait.PAIRED;
import static warpeval.screen.model.Trait.PER_EDGE;
import static warpeval.screen.model.Trait.RADIUS;
import static warpeval.screen.model.Trait.RAY;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TREE;
import static warpeval.screen.model.Trait.WINDOW;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.Effort;
import warpeval.screen.model.Library;
import warpeval.screen.model.Literals;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Reference;
import warpeval.screen.model.Value;
import warpeval.screen.syntax.Kind;
import warpeval.screen.syntax.Node;

/** Works out what a call is: a known operation, or a call site for the call graph to settle. */
final class Calls {
  private static final Set<String> KERNEL_BUILDERS =
      Set.of("RawKernel", "RawModule", "ElementwiseKernel", "ReductionKernel", "SourceModule");

  private final Frame frame;
  private final Expressions expressions;
  private final Vocabulary vocabulary;
  private final String owner;
  private final Map<String, String> handedOn;
  private final ArrayOperations arrays;
  private final Algorithms algorithms;

  /** The owner is the full name of the class that {@code self} belongs to. */
  Calls(
      Frame frame,
      Expressions expressions,
      Vocabulary vocabulary,
      String owner,
      Map<String, String> handedOn) {
    this.handedOn = handedOn;
    this.frame = frame;
    this.expressions = expressions;
    this.vocabulary = vocabulary;
    this.owner = owner;
    this.arrays = new ArrayOperations(frame, expressions.arithmetic, vocabulary);
    this.algorithms = new Algorithms(frame);
  }

  Value value(Node node) {

    Node callee = node.child(0);
    Value receiver = callee.is(Kind.ATTRIBUTE) ? expressions.value(callee.child(0)) : null;
    boolean onSelf = receiver != null && callee.child(0).isName("self");
    boolean isMethod = receiver != null && receiver.reference() == null && !onSelf;
    Value function;
    if (receiver != null) {
      function = isMethod ? Value.UNKNOWN : expressions.attribute(callee, receiver);
    } else {
      // A kernel is launched as kernel[grid](...).
      function = expressions.value(callee.is(Kind.SUBSCRIPT) ? callee.child(0) : callee);
    }
    Reference target = function.reference();
    String inLibrary = target == null || handedOn.isEmpty() ? null : handedOn.get(target.name());
    target = inLibrary == null ? target : Reference.to(inLibrary);
    String name =
        target != null && (receiver == null || inLibrary != null)
            ? target.lastName()
            : callee.text();
    if (onSelf && target == null) {
      target = new Reference(owner, Library.OTHER).member(name);
    }
    Call call = call(node, name, target, isMethod ? receiver : null);
    Value known = function.any(LAYER | MAPPED) ? applied(function, call) : known(call, onSelf);
    return known != null ? known : unknown(call, function);
  }

  private Call call(Node node, String name, @Nullable Reference target, @Nullable Value receiver) {
    Value first = receiver;
    Value second = null;
    long pairing = 0;
    Value all = receiver == null ? Value.UNKNOWN : receiver;
    for (int i = 1; i < node.size(); i++) {
      Node argument = node.child(i);
      Value value = expressions.value(argument);
      all = all.join(value);
      if (argument.is(Kind.KEYWORD)) {
        all = all.plus(expressions.suggestion(argument.text()) & (RAY | RADIUS | WINDOW));
      } else if (first == null) {
        first = value;
      } else {
        second = second == null ? value : second;
        pairing |= Arithmetic.pairing(first, value);
      }
    }
    return new Call(
        node,
        name,
        target,
        receiver != null,
        first == null ? all : first,
        second == null ? Value.CONSTANT : second,
        all,
        (pairing & PAIRED) != 0 ? PAIRED : pairing);
  }

  /** Calls a layer, or a function that {@code vmap} has given more axes. */
  private Value applied(Value function, Call call) {
    frame.note(Act.ARRAY_WORK, call.line());
    if (function.any(LAYER)) {
      frame.count(Effort.Step.TRANSFORM, call.line());
      frame.see(Act.DENSE, call.line(), call.all());
      return call.all().derive(Arithmetic.AFTER_DENSE, ARRAY);
    }
    Value result = function.join(call.all()).derive(LASTING, ARRAY);
    if (function.reference() != null) {
      result = result.from(site(call));
    }
    boolean measures = function.any(DISTANCE | MEASURE);
    return measures ? expressions.arithmetic.distance(result, 0, call.line()) : result;
  }

  private @Nullable Value known(Call call, boolean onSelf) {
    Library library = call.library();
    if (library != Library.OTHER) {
      frame.function.libraries().add(library);
    }
    if (library == Library.WARP) {
      frame.note(Act.WARP_KERNEL, call.line());
      return call.all().derive(SUBJECTS, 0);
    }
    Value made = onSelf ? null : madeByName(call);
    if (made != null) {
      return made;
    }
    Operation operation =
        call.name().equals("reduce") && call.isUnder(".add.")
            ? Operation.SUM
            : splitsText(call) ? Operation.FILE : vocabulary.of(call.name()).operation();
    boolean standard = library != Library.OTHER || call.target() == null;
    if (library.hasArrays()) {
      frame.note(Act.ARRAY_WORK, call.line());
    }
    Value result = onSelf ? null : algorithms.apply(operation, call);
    if (result == null && (standard || (!onSelf && ArrayOperations.isWrappable(operation)))) {
      result = arrays.apply(operation, call);
      if (result != null) {
        count(operation, call);
      }
    }
    if (result == null && library != Library.OTHER) {
      frame.note(Act.OPAQUE, call.line());
      result = call.all().derive(SUBJECTS, library.hasArrays() ? ARRAY : 0);
    } else if (result != null && library == Library.OTHER && !standard) {
      site(call);
    }
    return result != null && library == Library.CUPY ? result.plus(DEVICE_ARRAY) : result;
  }

  private void count(Operation operation, Call call) {
    Effort.Step step = operation.step();
    Value all = call.all();
    if (step == null || (call.isOfNumbers() && all.sources() == 0)) {
      return;
    }
    boolean ofNumbers = call.isOfNumbers() || (call.isPlainPython() && !all.any(ARRAY));
    boolean ofArrays =
        call.library().hasArrays() || all.any(ARRAY) || frame.function.canSeeArrays();
    if (step == Effort.Step.ARRAY && (ofNumbers || !ofArrays)) {
      // Built-ins such as min and sorted serve text as well.
      step = call.library() == Library.OTHER ? Effort.Step.SUM : Effort.Step.NUMBER;
    }
    frame.count(step, call.line());
  }

  private static boolean splitsText(Call call) {
    return call.isMethod()
        && call.name().equals("split")
        && (call.node().size() == 1 || call.node().child(1).is(Kind.STRING));
  }

  /** Modules imported by a call, kernels compiled from text, and the framework's own layers. */
  private @Nullable Value madeByName(Call call) {
    Node first = call.node().size() > 1 ? call.node().child(1) : call.node();
    if (first.is(Kind.STRING) && !first.text().isEmpty() && call.name().contains("import")) {
      Node member = Literals.keyword(call.node(), "name");
      Reference module = Reference.to(first.text());
      return Value.of(member == null ? module : module.member(member.text()));
    }
    if (call.target() == null) {
      return null;
    }
    if (KERNEL_BUILDERS.contains(call.name()) || call.isUnder("cpp_extension.load")) {
      return Value.of(new Reference("cuda.kernel", Library.OTHER));
    }
    boolean layer =
        call.library().hasDevices()
            && !call.name().isEmpty()
            && Character.isUpperCase(call.name().charAt(0))
            && (call.isUnder(".nn.") || call.isUnder(".layers.") || call.isUnder(".linen."));
    if (!layer) {
      return null;
    }
    return Value.of(Algorithms.isStandardLayer(call) ? LAYER : ARRAY);
  }

  private Value unknown(Call call, Value function) {
    long suggested = expressions.suggestion(call.name());
    CallSite site = site(call);
    long kept = SUBJECTS | GRID | PER_EDGE | DEVICE_ARRAY;
    Value result = call.all().derive(kept, (suggested & (SUBJECTS | TREE | CONVERGENCE)));
    // The result of a closure is what its body returned.
    result = result.join(function.derive(ORIGINS, 0));
    result = function.origin() == null ? result.from(site) : result.from(function.origin());
    if ((suggested & NEIGHBOUR) != 0 && call.node().size() > 1) {
      frame.see(Act.NEIGHBOUR_LOOKUP, call.line(), call.all().plus(GRAPH));
      return result.plus(INDEX);
    }
    boolean measures = (suggested & (MEASURE | OVERLAP)) != 0 || function.any(DISTANCE);
    if (measures && call.node().size() > 1) {

      boolean widened = call.first().newAxes() != call.second().newAxes();
      long added = call.pairing() | (widened ? OUTER : 0) | (suggested & OVERLAP);
      return expressions.arithmetic.distance(result.madeAt(call.line()), added, call.line());
    }
    return result;
  }

  private CallSite site(Call call) {
    String target = call.target() == null ? "" : call.target().name();
    long passed = call.all().traits() & ~(PAIRED | ONE_SIDED);

    Loop loop = frame.loop();
    boolean perItem = loop != null && call.all().loops() != 0;
    CallSite site =
        new CallSite(
            call.line(),
            call.name(),
            target,
            passed | call.pairing() | (perItem ? ONE_SIDED : 0),
            loop);
    frame.function.add(site);
    return site;
  }
}
