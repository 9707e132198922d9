package warpeval.evidence.candle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import warpeval.evidence.candle.Trace.Gradient;
import warpeval.evidence.input.Fields;
import warpeval.evidence.packet.Health;
import warpeval.io.Hashes;

/** The health checks on gradient records, and on the manifest that declares them, from /9 on. */
record GradientChecks(Trace trace, Health health) {
  private record Parameter(String root, String key) {
    @Override
    public String toString() {
      return root + "/" + key;
    }
  }

  void run() {
    Set<String> events = new HashSet<>();
    for (Gradient gradient : trace.gradients) {
      health.errorIf(
          gradient.event().isBlank(), "empty_gradient_event_id", "A gradient has no event id.");
      health.errorIf(
          !events.add(gradient.event()),
          "duplicate_gradient_event_id",
          "Two gradients have the event id %s.",
          gradient.event());
      health.errorIf(
          gradient.root().isBlank() || gradient.key().isBlank(),
          "empty_gradient_parameter_key",
          "A gradient has no root or no key.");
      health.errorIf(
          !normFits(gradient),
          "gradient_state_norm_inconsistent",
          "The norm of %s does not fit its state.",
          gradient.parameter());
    }
    Fields contract = trace.meta.contract().at("gradient_contract");
    boolean complete = trace.meta.declaresComplete("gradients");
    health.errorIf(
        complete && contract.isAbsent(),
        "gradient_contract_missing",
        "Gradients are declared complete, with no manifest.");
    if (!contract.isAbsent()) {
      health.errorIf(
          !complete,
          "gradient_contract_without_complete_coverage",
          "There is a manifest, but gradients are not declared complete.");
      Optional<String> flaw = flaw(contract);
      flaw.ifPresentOrElse(
          why -> health.error("gradient_contract_invalid", "The gradient manifest " + why + "."),
          () -> checkAgainst(contract));
    }
  }

  private static boolean normFits(Gradient gradient) {
    Double norm = gradient.norm();
    return switch (gradient.state()) {
      case "present" -> norm != null && Double.isFinite(norm) && norm > 0;
      case "zero" -> norm != null && Double.compare(norm, 0.0) == 0;
      default -> norm == null;
    };
  }

  private static Optional<String> flaw(Fields contract) {
    List<Fields> expected = contract.list("expected");
    List<Fields> families = contract.list("families");
    Map<String, List<Parameter>> members = members(contract);
    if (expected.isEmpty()
        || expected.stream().anyMatch(entry -> parts(entry).anyMatch(String::isBlank))
        || expected.stream().map(GradientChecks::parameter).distinct().count() < expected.size()) {
      return Optional.of("has no entries, or an empty or repeated one");
    }
    if (!contract.text("manifest_sha256").equals(digest(expected))) {
      return Optional.of("does not match its digest");
    }
    if (families.size() != members.size()
        || !members
            .keySet()
            .equals(
                families.stream().map(rule -> rule.text("family")).collect(Collectors.toSet()))) {
      return Optional.of("does not give each family members and one rule");
    }
    return families.stream()
        .filter(
            rule -> {
              long least = rule.amountOrZero("min_present");
              return rule.oneOf("expectation", "active", "inactive", "data_conditional")
                      .equals("inactive")
                  ? least != 0
                  : least < 1 || least > requireNonNull(members.get(rule.text("family"))).size();
            })
        .findFirst()
        .map(rule -> "has a min_present that its family cannot have");
  }

  private static String digest(List<Fields> expected) {
    var bytes = new ByteArrayOutputStream();
    bytes.writeBytes("candle-graph/gradient-manifest/1\0".getBytes(UTF_8));
    expected.stream()
        .flatMap(GradientChecks::parts)
        .map(part -> part.getBytes(UTF_8))
        .forEach(
            part -> {
              bytes.writeBytes(
                  ByteBuffer.allocate(Long.BYTES)
                      .order(ByteOrder.LITTLE_ENDIAN)
                      .putLong(part.length)
                      .array());
              bytes.writeBytes(part);
            });
    return "sha256:" + Hashes.of(bytes.toByteArray());
  }

  private void checkAgainst(Fields contract) {
    Map<String, List<Parameter>> members = members(contract);
    Set<Parameter> declared =
        members.values().stream().flatMap(List::stream).collect(Collectors.toSet());
    Map<Parameter, String> states = new HashMap<>();
    for (Gradient gradient : trace.gradients) {
      var parameter = new Parameter(gradient.root(), gradient.key());
      health.errorIf(
          states.put(parameter, gradient.state()) != null,
          "gradient_manifest_duplicate_key",
          "%s has two gradients.",
          parameter);
      health.errorIf(
          !declared.contains(parameter),
          "gradient_manifest_undeclared_key",
          "%s is not in the manifest.",
          parameter);
    }
    for (Fields rule : contract.list("families")) {
      List<String> seen = new ArrayList<>();
      List<Parameter> family = requireNonNull(members.get(rule.text("family")));
      for (Parameter parameter : family) {
        Optional.ofNullable(states.get(parameter)).ifPresent(seen::add);
        boolean missing = !states.containsKey(parameter);
        health.errorIf(
            missing && !trace.failed(),
            "gradient_manifest_missing_key",
            "%s has no gradient record.",
            parameter);
        health.warningIf(
            missing && trace.failed(),
            "gradient_manifest_missing_key",
            "%s has no gradient record.",
            parameter);
      }
      checkFamily(rule, seen, trace.failed() && seen.size() < family.size());
    }
  }

  private void checkFamily(Fields rule, List<String> states, boolean partlyCaptured) {
    String family = rule.text("family");
    boolean attached = states.stream().anyMatch(state -> !state.equals("missing"));
    boolean tooFew =
        !partlyCaptured
            && Collections.frequency(states, "present") < rule.amountOrZero("min_present");
    health.errorIf(
        states.contains("non_finite"),
        "gradient_family_non_finite",
        "The family %s has a gradient that is not finite.",
        family);
    switch (rule.word("expectation")) {
      case "active" ->
          health.errorIf(
              tooFew,
              "gradient_active_family_below_minimum",
              "The family %s has too few gradients.",
              family);
      case "inactive" ->
          health.errorIf(
              attached,
              "gradient_inactive_family_leakage",
              "The inactive family %s has a gradient.",
              family);
      default ->
          health.errorIf(
              attached && tooFew,
              "gradient_conditional_family_below_minimum",
              "The family %s has some gradients, but too few.",
              family);
    }
  }

  private static Map<String, List<Parameter>> members(Fields contract) {
    return contract.list("expected").stream()
        .collect(
            Collectors.groupingBy(
                entry -> entry.text("family"),
                Collectors.mapping(GradientChecks::parameter, Collectors.toList())));
  }

  private static Parameter parameter(Fields entry) {
    return new Parameter(entry.text("root"), entry.text("key"));
  }

  private static Stream<String> parts(Fields entry) {
    return Stream.of("root", "key", "family").map(entry::text);
  }
}
