package warpeval.evidence.pytorch;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.LongRows;

/** A trace's events, kept as rows of numbers because they come unsorted and by the million. */
final class Timeline {
  final Input input;
  final List<Name> names = new ArrayList<>();

  /** By thread: start, end, and the name's index with the launch's row above it. */
  final Map<String, LongRows> threads = new HashMap<>();

  /** Correlation and external id of each API call. */
  final LongRows launches;

  /** External id and name of each operator. */
  final LongRows operators;

  /** Correlation and duration of each kernel, copy and memset. */
  final LongRows work;

  /** By device: start and end of each kernel. */
  final Map<Long, LongRows> kernels = new TreeMap<>();

  /** By allocator: the highest totals, or -1 where its events give none. */
  final Map<String, long[]> memory = new TreeMap<>();

  long events;
  long memoryEvents;
  long untimed;
  long unknownRanges;
  long copiesWithoutBytes;
  long first = Long.MAX_VALUE;
  long last = Long.MIN_VALUE;

  private final Map<Kind, Map<String, Name>> byKind = new EnumMap<>(Kind.class);

  /** The categories that are counted. */
  enum Kind {
    OPERATOR,
    ANNOTATION,
    PYTHON,
    API,
    KERNEL,
    COPY,
    MEMSET
  }

  /** The sums of all events of one kind and name. Times are in nanoseconds. */
  static final class Name {
    final Kind kind;
    final String text;
    final int index;
    long count;
    long total;
    long bytes;

    /** Without the time in nested operators. */
    long self;

    /** Without counting a recursive call twice. */
    long inclusive;

    long launched;
    long coveredUntil;
    @Nullable LongRows coveredIn;

    Name(Kind kind, String text, int index) {
      this.kind = kind;
      this.text = text;
      this.index = index;
    }
  }

  Timeline(Input input) {
    this.input = input;
    launches = new LongRows(input, 2);
    operators = new LongRows(input, 2);
    work = new LongRows(input, 2);
  }

  Collection<Name> named(Kind kind) {
    return byKind.getOrDefault(kind, Map.of()).values();
  }

  void add(TraceEvent event) {
    events++;
    if (event.name.equals("[memory]")) {
      addMemory(event);
    } else if (event.phase.equalsIgnoreCase("X")) {
      switch (event.category) {
        case "cpu_op", "operator" -> addRange(Kind.OPERATOR, event);
        case "user_annotation" -> addRange(Kind.ANNOTATION, event);
        case "python_function" -> addRange(Kind.PYTHON, event);
        case "cuda_runtime", "cuda_driver", "runtime" -> addRange(Kind.API, event);
        case "kernel" -> addRange(Kind.KERNEL, event);
        case "gpu_memcpy", "memcpy" -> addRange(Kind.COPY, event);
        case "gpu_memset", "memset" -> addRange(Kind.MEMSET, event);
        // These cover other events, and are no work of their own.
        case "gpu_user_annotation", "cuda_sync", "overhead", "trace" -> {}
        default -> unknownRanges++;
      }
    } else if (event.phase.equals("B")) {
      unknownRanges++;
    }
  }

  private void addRange(Kind kind, TraceEvent event) {
    if (event.start == TraceEvent.UNKNOWN || event.duration < 0) {
      untimed++;
      return;
    }
    Name name = name(kind, event.name);
    name.count++;
    name.total = Math.addExact(name.total, event.duration);
    switch (kind) {
      case KERNEL, COPY, MEMSET -> addWork(name, event);
      default -> addHost(name, event);
    }
  }

  private void addHost(Name name, TraceEvent event) {
    first = Math.min(first, event.start);
    last = Math.max(last, event.start + event.duration);
    long launch = 0;
    if (name.kind == Kind.API) {
      launch = launches.add(event.correlation, event.externalId);
    } else if (name.kind == Kind.OPERATOR && event.externalId != 0) {
      operators.add(event.externalId, name.index);
    }
    LongRows rows =
        threads.computeIfAbsent(event.process + "/" + event.thread, key -> rows(key, 3));
    rows.set(rows.add(event.start, event.start + event.duration), 2, (launch << 32) | name.index);
  }

  private void addWork(Name name, TraceEvent event) {
    work.add(event.correlation, event.duration);
    if (name.kind == Kind.KERNEL) {
      long device =
          event.device == TraceEvent.UNKNOWN && event.process.matches("\\d{1,9}")
              ? Long.parseLong(event.process)
              : Math.max(-1, event.device);
      kernels
          .computeIfAbsent(device, key -> rows("", 2))
          .add(event.start, event.start + event.duration);
    } else if (event.bytes >= 0) {
      name.bytes = Math.addExact(name.bytes, event.bytes);
    } else if (name.kind == Kind.COPY) {
      copiesWithoutBytes++;
    }
  }

  private void addMemory(TraceEvent event) {
    memoryEvents++;
    String type =
        Map.of(0L, "cpu", 1L, "cuda", 6L, "hip", TraceEvent.UNKNOWN, "unknown device")
            .getOrDefault(event.deviceType, "device type " + event.deviceType);
    long[] peaks =
        memory.computeIfAbsent(
            event.device < 0 ? type : type + ":" + event.device,
            key -> {
              input.keep(key);
              return new long[] {-1, -1};
            });
    peaks[0] = Math.max(peaks[0], event.totalAllocated);
    peaks[1] = Math.max(peaks[1], event.totalReserved);
  }

  private LongRows rows(String key, int width) {
    input.keep(key);
    return new LongRows(input, width);
  }

  private Name name(Kind kind, String given) {
    // A bound built-in is named for its object's address, so that every call would be new.
    int address = kind == Kind.PYTHON && given.endsWith(">") ? given.lastIndexOf(" at 0x") : -1;
    return byKind
        .computeIfAbsent(kind, key -> new HashMap<>())
        .computeIfAbsent(
            address < 0 ? given : given.substring(0, address) + ">",
            text -> {
              input.keepStage(text);
              names.add(new Name(kind, text, names.size()));
              return names.get(names.size() - 1);
            });
  }
}
