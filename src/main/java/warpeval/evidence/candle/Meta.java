package warpeval.evidence.candle;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import warpeval.evidence.input.Fields;
import warpeval.evidence.packet.Capability;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Health;

/** A trace's first record: what ran, and what the capture claims to cover. */
record Meta(int version, Fields fields) {
  private static final List<String> NAMES =
      List.of(
          "run_id", "correlation_id", "entrypoint", "phase", "timestamp", "device", "timing_mode");
  private static final List<String> IDENTITY_TEXTS =
      List.of(
          "workload_id",
          "model_id",
          "config_id",
          "data_id",
          "seed_policy",
          "precision",
          "device_state");
  private static final List<String> IDENTITY_COUNTS =
      List.of("physical_batch", "accumulation_steps");
  private static final Set<String> DESCRIPTIVE_TAGS =
      Set.of("source_revision", "source_commit", "build_id");

  static Meta of(Fields fields) {
    String schema =
        fields.oneOf(
            "schema", "candle-graph/trace/6", "candle-graph/trace/9", "candle-graph/trace/10");
    NAMES.forEach(fields::required);
    return new Meta(Integer.parseInt(schema.substring(schema.lastIndexOf('/') + 1)), fields);
  }

  boolean isOld() {
    return version == 6;
  }

  boolean trains() {
    return fields.word("phase").equals("train");
  }

  Fields contract() {
    return fields.at("capture_contract");
  }

  boolean declaresComplete(String what) {
    return contract().word(what).equals("complete");
  }

  /** What the declared coverage of some kind of record is worth, given what the trace holds. */
  Capability coverage(String what, boolean hasRecords) {
    String words = what.replace('_', ' ');
    if (declaresComplete(what)) {
      return hasRecords
          ? Capability.complete("the capture declares complete coverage of " + words)
          : Capability.invalid(
              "the capture declares complete coverage of " + words + ", and has none");
    }
    return hasRecords
        ? Capability.partial("the capture does not declare complete coverage of " + words)
        : Capability.unavailable("the capture has no record of " + words);
  }

  static boolean isHost(String device) {
    return device.matches("(?is)cpu(:.*)?");
  }

  /** Whether a span's time includes the device work that it launched. */
  boolean timesWholeWork() {
    return isHost(fields.text("device"))
        || fields.word("timing_mode").equals("device_synchronized");
  }

  void check(Health health) {
    String code = "invalid_provenance";
    if (version >= 10) {
      NAMES.forEach(key -> health.errorIf(fields.text(key).isBlank(), code, "%s is blank.", key));
      health.errorIf(
          fields.amount("warmup_steps") >= fields.amount("capture_step"),
          code,
          "capture_step must come after the warm-up steps.");
    }
    Fields identity = fields.at("comparison_identity");
    if (!identity.isAbsent()) {
      health.errorIf(
          IDENTITY_TEXTS.stream().anyMatch(key -> identity.text(key).isBlank())
              || IDENTITY_COUNTS.stream().anyMatch(key -> identity.amountOrZero(key) == 0),
          code,
          "comparison_identity has a blank or zero condition.");
    }
    health.errorIf(
        declaresComplete("activations")
            && (!declaresComplete("operations")
                || Stream.of("tensors", "logical_memory")
                    .noneMatch(what -> contract().word(what).matches("partial|complete"))),
        "activation_coverage_unsupported",
        "Complete activations need complete operations, and tensors or logical memory.");
  }

  /** Tags are free text that may hold secrets, so their values are compared and never shown. */
  void describe(Draft draft) {
    draft.provenance.put("schema_version", version);
    NAMES.forEach(key -> draft.provenance.put(key, fields.text(key)));
    Stream.of("capture_step", "warmup_steps")
        .forEach(key -> draft.provenance.put(key, fields.amount(key)));
    if (fields.has("candle_version")) {
      draft.provenance.put("candle_version", fields.text("candle_version"));
    }
    draft.run.id = fields.text("run_id");
    Stream.of("entrypoint", "phase", "device", "timing_mode", "warmup_steps")
        .forEach(key -> draft.run.conditions.put(key, fields.text(key)));
    Stream.of("run_id", "entrypoint").map(fields::text).forEach(draft.costs::callsItself);
    for (Map.Entry<String, JsonNode> tag : fields.at("tags").node().properties()) {
      String value = tag.getValue().asText();
      if (DESCRIPTIVE_TAGS.contains(tag.getKey())) {
        draft.provenance.put(tag.getKey(), value);
        draft.run.descriptions.put("tag " + tag.getKey(), value);
      } else {
        draft.run.unshownConditions.put("tag " + tag.getKey(), value);
        draft.costs.callsItselfIn(value, "tag " + tag.getKey());
      }
    }
    Fields identity = fields.at("comparison_identity");
    Stream.concat(IDENTITY_TEXTS.stream(), IDENTITY_COUNTS.stream())
        .filter(identity::has)
        .forEach(
            key -> {
              draft.provenance.put(key, identity.text(key));
              draft.run.conditions.put(key, identity.text(key));
              draft.costs.callsItself(identity.text(key));
            });
    if (contract().has("measurement_scope")) {
      String scope = contract().word("measurement_scope");
      draft.provenance.put("measurement_scope", scope);
      draft.run.conditions.put("measurement_scope", scope);
      if (scope.equals("profiled_work")) {
        draft.costs.notRepresentative("measurement_scope: " + scope);
      }
    }
  }
}
