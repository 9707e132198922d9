package warpeval.screen.model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one function does, with its closures. It keeps nothing of the syntax tree. */
public final class FunctionModel {
  /** Bounds the work on generated functions; hand-written ones stay far below it. */
  private static final int MAX_RECORDS = 500;

  private final String path;
  private final String symbol;
  private final int line;
  private final List<Sighting> sightings = new ArrayList<>();
  private final List<Loop> loops = new ArrayList<>();
  private final List<CallSite> calls = new ArrayList<>();
  private final Set<Library> libraries = EnumSet.noneOf(Library.class);
  private boolean complete = true;
  private long acts;
  public final Effort effort = new Effort();
  public FunctionModel structure = this;
  public boolean takesData;
  public List<Signs.Sign> signs = List.of();
  public boolean tinyLoops;
  public boolean arraysInReach;
  public boolean devicesInReach;
  public long words;
  public long returned;
  private final List<CallSite> returnedCalls = new ArrayList<>();

  public FunctionModel(String path, String symbol, int line) {
    this.path = path;
    this.symbol = symbol;
    this.line = line;
  }

  public String path() {
    return path;
  }

  public String symbol() {
    return symbol;
  }

  /** Without its class. */
  public String name() {
    return symbol.substring(symbol.lastIndexOf('.') + 1);
  }

  public int line() {
    return line;
  }

  public List<Loop> loops() {
    return loops;
  }

  public List<CallSite> calls() {
    return calls;
  }

  public List<Sighting> sightings() {
    return sightings;
  }

  public Set<Library> libraries() {
    return libraries;
  }

  /** False when part of the function was not parsed or not recorded. */
  public boolean isComplete() {
    return complete;
  }

  /** Whether it has loops that were taken to be short, and so are not among {@link #loops}. */
  public boolean hasTinyLoops() {
    return tinyLoops;
  }

  /** Whether its file imports an array library. */
  public boolean canSeeArrays() {
    return arraysInReach;
  }

  /** Whether it has a parameter, so that a caller can give it data. */
  public boolean takesData() {
    return takesData;
  }

  public List<Signs.Sign> signs() {
    return signs;
  }

  /** Whether its arrays are those of a library with devices: its own, or else its file's. */
  public boolean worksOnDevices() {
    for (Library library : libraries) {
      if (library.hasDevices()) {
        return true;
      }
    }
    return devicesInReach && !libraries.contains(Library.NUMPY);
  }

  public Effort effort() {
    return effort;
  }

  /** The same function, read without regard to what its names suggest. */
  public FunctionModel structure() {
    return structure;
  }

  /** Itself and what it calls, nearest first, as far as the source shows and up to a limit. */
  public Set<FunctionModel> reach() {
    Set<FunctionModel> reached = new LinkedHashSet<>(List.of(this));
    var waiting = new ArrayDeque<>(reached);
    while (!waiting.isEmpty() && reached.size() < MAX_RECORDS) {
      for (CallSite call : waiting.remove().calls) {
        if (call.callee != null && reached.add(call.callee)) {
          waiting.add(call.callee);
        }
      }
    }
    return reached;
  }

  public boolean does(Act act) {
    return (acts & act.bit) != 0;
  }

  /** Whether a name in its body suggests any of these subjects or roles. */
  public boolean mentions(long traits) {
    return (words & traits) != 0;
  }

  /** The traits of its result, with those that it hands on from its callees. */
  public long returned() {
    long traits = returned;
    for (CallSite call : returnedCalls) {
      traits |= call.callee == null ? 0 : call.callee.returned;
    }
    return traits;
  }

  /** The first such act on a value that has all of these traits. */
  public @Nullable Sighting find(Act act, long traits) {
    if (does(act)) {
      for (Sighting sighting : sightings) {
        if (sighting.act() == act && sighting.all(traits)) {
          return sighting;
        }
      }
    }
    return null;
  }

  public List<Sighting> all(Act act) {
    if (!does(act)) {
      return List.of();
    }
    List<Sighting> found = new ArrayList<>();
    for (Sighting sighting : sightings) {
      if (sighting.act() == act) {
        found.add(sighting);
      }
    }
    return found;
  }

  /** The first such act in a loop, at any depth. */
  public @Nullable Sighting findIn(Loop loop, Act act) {
    for (Sighting sighting : sightings) {
      if (sighting.act() == act && sighting.within(loop)) {
        return sighting;
      }
    }
    return null;
  }

  /** The first such act by the loop itself, not one nested in it, with all of these traits. */
  public @Nullable Sighting findAt(Loop loop, Act act, long traits) {
    if (!loop.does(act)) {
      return null;
    }
    for (Sighting sighting : sightings) {
      if (sighting.act() == act && sighting.loop() == loop && sighting.all(traits)) {
        return sighting;
      }
    }
    return null;
  }

  long footprint() {
    long bytes =
        (6L + signs.size() + sightings.size() + 2L * loops.size()) * ModuleModel.RECORD_BYTES
            + path.length()
            + 2L * symbol.length();
    for (CallSite call : calls) {
      bytes += ModuleModel.RECORD_BYTES + call.target.length();
    }
    return structure == this ? bytes : bytes + structure.footprint();
  }

  public void returnsResultOf(CallSite call) {
    keep(returnedCalls, call);
  }

  public void markIncomplete() {
    complete = false;
  }

  public void add(Sighting sighting) {
    acts |= sighting.act().bit;
    keep(sightings, sighting);
  }

  public void add(Loop loop) {
    keep(loops, loop);
  }

  public void add(CallSite call) {
    keep(calls, call);
  }

  private <T> void keep(List<T> records, T item) {
    if (records.size() < MAX_RECORDS) {
      records.add(item);
    } else {
      complete = false;
    }
  }
}
