package warpeval.evidence;

import java.util.Map;
import java.util.TreeMap;

/** Builds candle-graph traces, a record at a time. */
final class Candle {
  private final StringBuilder lines = new StringBuilder();

  /** {@code more} is further fields of the meta record, each after a comma. */
  Candle(int version, String phase, String device, String more) {
    add(
        "{'kind':'meta','schema':'candle-graph/trace/%s','run_id':'r','correlation_id':'c','entrypoint':'fit','phase':'%s','timestamp':'2026-01-01T00:00:00Z','capture_step':2,'warmup_steps':1,'device':'%s','timing_mode':'host'%s}",
        version, phase, device, more);
  }

  static Candle of(int version) {
    return new Candle(version, "infer", "cpu", "");
  }

  /** One training step of three phases, whose gradient's norm is the forward time. */
  static String step(int forward) {
    Candle trace =
        new Candle(6, "train", "cpu", ",'tags':{'build_id':'1','mode':'a'}")
            .span("top", "", 0, 140 + forward)
            .measured("update", "top", 0, 40 + forward);
    Map<String, Integer> phases =
        new TreeMap<>(Map.of("forward", forward, "backward", 30, "optimizer", 10));
    phases.forEach(
        (step, time) ->
            trace.span(step, "update", 0, time, "'span_kind':'function','step':'" + step + "'"));
    return trace.gradient("weight", "present", forward).toString();
  }

  /** Two ops on a GPU with an activation each, under a span called root that the caller adds. */
  static Candle activations() {
    return new Candle(
            10,
            "infer",
            "cuda:0",
            ",'capture_contract':{'operations':'complete','activations':'complete','logical_memory':'complete','device_timing':'complete','tensors':'partial'}")
        .span("a", "root", 10, 400, "'span_kind':'op'")
        .op("a", "wide", "ta", 100, 10, 300)
        .interval("a", 0, 50)
        .storage("a", "wide", "ta", 1000, 20, 400)
        .span("b", "root", 500, 400, "'span_kind':'op'")
        .op("b", "slow", "tb", 200, 500, 100)
        .interval("b", 100, 200)
        .storage("b", "slow", "tb", 500, 520, 800);
  }

  Candle add(String record, Object... values) {
    lines.append(Desk.json(record, values)).append('\n');
    return this;
  }

  Candle span(String id, String parent, long start, long length) {
    return span(id, parent, start, length, "'span_kind':'function'");
  }

  Candle measured(String id, String parent, long start, long length) {
    return span(id, parent, start, length, "'span_kind':'function','measured':true");
  }

  /** A negative length leaves it open. */
  Candle span(String id, String parent, long start, long length, String fields) {
    add(
        "{'kind':'span_start','id':'%s','name':'%s','parent_id':%s,'start_ns':%s,%s}",
        id, id, parent.isEmpty() ? "null" : "'" + parent + "'", start, fields);
    return length < 0 ? this : add("{'kind':'span_end','id':'%s','duration_ns':%s}", id, length);
  }

  Candle op(String span, String name, String output, int elements, long start, long length) {
    String tensor =
        "'span_id':'%s','shape':[%s],'dtype':'F32','device':'cuda:0'".formatted(span, elements);
    return add(
            "{'kind':'op',%s,'op_name':'%s','output':'%s','timestamp_ns':%s,'duration_ns':%s}",
            tensor, name, output, start, length)
        .add("{'kind':'tensor',%s,'tensor_id':'%s','category':'activation'}", tensor, output);
  }

  Candle storage(String span, String op, String tensor, long bytes, long from, long to) {
    return memory(span, op, tensor, tensor, bytes, "alloc", from)
        .memory(span, op, tensor, tensor, bytes, "free", to);
  }

  Candle memory(
      String span, String op, String tensor, String storage, long bytes, String action, long at) {
    return add(
        "{'kind':'memory','span_id':'%s','op_name':'%s','tensor_id':'%s','storage_id':'%s','device':'cuda:0','bytes':%s,'action':'%s','timestamp_ns':%s,'category':'activation'}",
        span, op, tensor, storage, bytes, action, at);
  }

  Candle interval(String span, long start, long length) {
    return add(
        "{'kind':'device_interval','span_id':'%s','device':'cuda:0','clock_id':'k','start_ns':%s,'duration_ns':%s}",
        span, start, length);
  }

  Candle gradient(String key, String state, Object norm) {
    return add(
        "{'kind':'gradient','event_id':'%s','root':'vb','key':'%s','state':'%s','norm':%s}",
        lines.length(), key, state, norm);
  }

  String completeAt(long at) {
    return add("{'kind':'terminal','outcome':'complete','timestamp_ns':%s}", at).toString();
  }

  @Override
  public String toString() {
    return lines.toString();
  }
}
