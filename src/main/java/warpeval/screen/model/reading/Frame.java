package warpeval.screen.model.reading;

import static warpeval.screen.model.Trait.ARRAY;
import static warpeval.screen.model.Trait.CONSTANT;
import static warpeval.screen.model.Trait.GATHERED;
import static warpeval.screen.model.Trait.LAGGED;
import static warpeval.screen.model.Trait.LASTING;
import static warpeval.screen.model.Trait.LAYER;
import static warpeval.screen.model.Trait.LITERAL;
import static warpeval.screen.model.Trait.MASK;
import static warpeval.screen.model.Trait.OFFSET;
import static warpeval.screen.model.Trait.OUTER;
import static warpeval.screen.model.Trait.PER_EDGE;
import static warpeval.screen.model.Trait.RAGGED;
import static warpeval.screen.model.Trait.REDUCED;
import static warpeval.screen.model.Trait.SCALAR;
import static warpeval.screen.model.Trait.SLICED;
import static warpeval.screen.model.Trait.STENCIL;
import static warpeval.screen.model.Trait.SUBJECTS;
import static warpeval.screen.model.Trait.TRANSFORMED;
import static warpeval.screen.model.Trait.TREE;
import static warpeval.screen.model.Trait.VECTOR;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Act;
import warpeval.screen.model.Effort;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Loop;
import warpeval.screen.model.Sighting;
import warpeval.screen.model.Value;

/** The variables and open loops of the function being read, and where its acts are recorded. */
final class Frame {
  /** A variable: {@code freshAt} is its last write that did not build on its own value. */
  private static final class Variable {
    final long bit;
    Value value = Value.UNKNOWN;
    int writtenAt;
    int freshAt;
    boolean isVector;

    Variable(long bit) {
      this.bit = bit;
    }
  }

  /** What outlasts a function when it is stored on {@code self} or in a global. */
  private static final long KEPT =
      SUBJECTS | TREE | LAYER | ARRAY | CONSTANT | SCALAR | LITERAL | OFFSET;

  private static final int MAX_SETTLED = 256;

  final FunctionModel function;
  final Shifts shifts = new Shifts();
  private final Map<String, Value> globals;
  private final Map<String, Value> attributes;
  private final Map<String, Variable> variables = new HashMap<>();
  private @Nullable Loop loop;
  private int openLoops;
  private int outermostStart = Integer.MAX_VALUE;
  private int loopsRead;
  private int clock;
  private int branchStart;
  private long noted;
  private long indexed;
  private boolean addressing;

  /** Attributes of {@code self} are variables too, named with a leading dot. */
  Frame(FunctionModel function, Map<String, Value> globals, Map<String, Value> attributes) {
    this.function = function;
    this.globals = globals;
    this.attributes = attributes;
  }

  @Nullable Loop loop() {
    return loop;
  }

  Value read(String name, long suggested) {
    Variable variable = variables.get(name);
    if (variable == null) {
      Value known = (name.startsWith(".") ? attributes : globals).get(name);
      if (known != null && known.reference() != null) {
        return known;
      }
      variable = declare(name);
      variable.value = known == null ? Value.UNKNOWN : known;
    }
    Value value = variable.value;
    int loops = value.loops() & openLoops;
    loopsRead |= loops;
    return new Value(
        value.traits() | suggested,
        loops,
        variable.writtenAt > outermostStart ? value.sources() | variable.bit : variable.bit,
        value.newAxes(),
        value.line(),
        value.reference(),
        value.origin());
  }

  /** Binds a name, and notes the loops that this carries state across. */
  void write(String name, Value value, int line) {
    Variable variable = variable(name);
    if ((value.sources() & variable.bit) != 0) {
      carry(variable, value, 0, line);
    } else {
      variable.freshAt = clock + 1;
    }
    variable.isVector = value.any(VECTOR);
    boolean otherBranchesCount = variable.writtenAt > 0 && variable.writtenAt < branchStart;
    boolean missingImport = variable.value.reference() != null && value.any(CONSTANT);
    store(variable, otherBranchesCount || missingImport ? variable.value.join(value) : value);
  }

  /** Replaces a value by one that merely adds to it, which carries nothing. */
  void accumulate(String name, Value total, Value term, int line) {
    Variable variable = variable(name);
    if ((term.sources() & variable.bit) != 0) {
      carry(variable, total, 0, line);
    }
    store(variable, total);
  }

  /** Changes part of a variable: the part that {@code place} selects. */
  void update(String name, Value place, Value value, int line) {
    Variable variable = variable(name);
    indexed |= variable.bit;
    variable.isVector &= loop == null || !place.any(SLICED | MASK | GATHERED);
    if (variable.isVector && place.loops() != 0) {
      mustBeScalar(value);
    }
    if (((value.sources() | place.sources()) & variable.bit) != 0) {
      Value state = value.derive(LASTING, variable.value.traits() & ARRAY);
      carry(
          variable, state.plus(place.traits() & MASK), value.any(LAGGED) ? 0 : place.loops(), line);
    }
    Value added =
        value
            .derive(
                LASTING
                    & ~(REDUCED
                        | LAGGED
                        | STENCIL
                        | RAGGED
                        | (value.any(OUTER | PER_EDGE) ? 0 : TRANSFORMED)),
                0)
            .withLoops(0);
    store(variable, variable.value.minus(LITERAL | CONSTANT | SCALAR).join(added));
  }

  private void carry(Variable variable, Value value, int independentLoops, int line) {
    for (Loop open = loop; open != null && open.startedAt > variable.freshAt; ) {
      if ((open.bit & independentLoops) == 0) {
        record(Act.CARRY, line, value, open);
        open.carried |= variable.bit;
      }
      open = open.parent();
    }
  }

  private void store(Variable variable, Value value) {
    variable.value = value;
    variable.writtenAt = ++clock;
    for (Loop open = loop; open != null; open = open.parent()) {
      open.written |= variable.bit;
    }
  }

  private Variable variable(String name) {
    Variable variable = variables.get(name);
    return variable == null ? declare(name) : variable;
  }

  private Variable declare(String name) {
    // Past 64 variables bits are shared, and a dependence may be seen where there is none.
    if (variables.size() == Long.SIZE) {
      function.markIncomplete();
    }
    Variable variable = new Variable(1L << variables.size());
    variables.put(name, variable);
    return variable;
  }

  /** Copies the variables that were written, or only those of {@code self}, to the outside. */
  void publish(boolean attributesOnly) {
    for (Map.Entry<String, Variable> entry : variables.entrySet()) {
      Value value = entry.getValue().value;
      if (entry.getValue().writtenAt > 0 && (!attributesOnly || entry.getKey().startsWith("."))) {
        long traits = value.traits() & (attributesOnly ? TREE | LAYER | ARRAY : KEPT);
        if (traits != 0 || value.reference() != null) {
          (attributesOnly ? attributes : globals)
              .put(entry.getKey(), new Value(traits, 0, 0, 0, 0, value.reference(), null));
        }
      }
    }
  }

  /** Starts a block that may not run; returns what {@link #leaveBranch} needs. */
  int enterBranch() {
    int outer = branchStart;
    branchStart = ++clock;
    return outer;
  }

  void leaveBranch(int outer) {
    branchStart = outer;
  }

  /** Whether another loop can be opened: each takes a bit, and Python itself nests only twenty. */
  boolean hasRoomForLoop() {
    if (openLoops == -1) {
      function.markIncomplete();
    }
    return openLoops != -1;
  }

  Loop enterLoop(int line, Loop.Form form, long subject) {
    int bit = Integer.lowestOneBit(~openLoops);
    Loop entered = new Loop(line, form, subject, loop, bit, ++clock);
    outermostStart = Math.min(outermostStart, clock);
    openLoops |= bit;
    loopsRead &= ~bit;
    loop = entered;
    noted = 0;
    function.add(entered);
    return entered;
  }

  void leaveLoop(Loop left) {
    if (left.form == Loop.Form.EACH && (loopsRead & left.bit) == 0) {
      left.form = Loop.Form.REPEAT;
    }
    // Generated code can have so many variables and loops that visiting all for each would stall.
    long vectors = 0;
    for (Variable variable :
        variables.size() > MAX_SETTLED ? List.<Variable>of() : variables.values()) {
      settle(left, variable);
      vectors |= variable.isVector ? variable.bit : 0;
    }
    // A scalar element says nothing about its container, unless that has one axis.
    left.scalars = (left.scalars & ~indexed) | vectors;
    left.containers = indexed;
    openLoops &= ~left.bit;
    loop = left.parent();
    outermostStart = loop == null ? Integer.MAX_VALUE : outermostStart;
    noted = 0;
  }

  void indexed(Value container) {
    indexed |= container.sources();
  }

  /** Notes that this value, and so all that it was computed from, has to be a single number. */
  void mustBeScalar(Value value) {
    if (loop != null) {
      loop.scalars |= value.sources();
    }
  }

  private void settle(Loop left, Variable variable) {
    if ((variable.value.loops() & left.bit) != 0) {
      variable.value = variable.value.withLoops(variable.value.loops() & ~left.bit);
    }
    if ((left.scalars & variable.bit) != 0) {
      left.scalars |= variable.value.sources();
    }
  }

  /** Records an act whose operand does not matter, once for each stretch of a loop. */
  void note(Act act, int line) {
    if ((noted & act.bit) == 0) {
      noted |= act.bit;
      record(act, line, Value.UNKNOWN, loop);
    }
  }

  /** Works out an index or a bound, whose arithmetic only keeps the books. */
  Value address(Supplier<Value> place) {
    boolean outer = addressing;
    addressing = true;
    Value value = place.get();
    addressing = outer;
    return value;
  }

  void count(Effort.Step step, int line) {
    if (addressing && step != Effort.Step.ARRAY) {
      return;
    }
    function.effort.add(step, line);
    for (Loop open = loop; open != null; open = open.parent()) {
      open.effort.add(step, line);
    }
  }

  void see(Act act, int line, Value value) {

    if (value.origin() != null) {
      value.origin().usedFor(act);
    }
    if (value.any(LASTING | MASK)) {
      record(act, line, value, loop);
    } else {
      note(act, line);
    }
  }

  /** Records an act with every trait of its operand. */
  void record(Act act, int line, Value value, @Nullable Loop where) {
    function.add(new Sighting(act, line, value.traits(), value.line(), where));
    for (Loop open = where; open != null; open = open.parent()) {
      open.acts |= act.bit;
    }
  }
}
