package warpeval.evidence;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import warpeval.io.Json;
import warpeval.io.UserError;
import warpeval.protocol.Fact;
import warpeval.protocol.FactKey;
import warpeval.protocol.Figures;
import warpeval.protocol.Profile;
import warpeval.protocol.Source;

/** A profile written by hand, as JSON or as a CSV table of stages, and the facts that it states. */
public record HandWrittenProfile(Profile profile, List<Fact> facts) {
  private static final Pattern NOT_PRODUCTION =
      Pattern.compile("(?i)(?<![a-z])(demo|smoke|synthetic|tutorial|toy)(?![a-z])");

  /** {@code name} is how the file is cited. */
  public static HandWrittenProfile read(String name, String text) {
    JsonNode root =
        lowerCaseKeys(
            text.stripLeading().matches("(?s)[{\\[].*")
                ? json(name, text)
                : StageTable.read(name, text));
    List<Profile.StageCost> stages =
        root.path("stages").valueStream().map(stage -> stage(name, stage)).toList();
    if (stages.isEmpty()) {
      throw new UserError(
          name + " lists no stages. Give each a name and latency_ms, under \"stages\".");
    }
    double sum =
        stages.stream().mapToDouble(stage -> requireNonNullElse(stage.seconds(), 0.0)).sum();
    double total = amount(name, root, "total_ms").map(ms -> ms / 1e3).orElse(sum);
    if (stages.stream().anyMatch(stage -> requireNonNullElse(stage.seconds(), 0.0) > total)) {
      throw new UserError(
          name
              + " has a stage that takes longer than total_ms. Give both for the same run, in"
              + " milliseconds.");
    }
    return new HandWrittenProfile(
        new Profile(name, total > 0 ? total : null, stages), facts(name, root));
  }

  private static JsonNode json(String name, String text) {
    try {
      JsonNode root = Json.MAPPER.readTree(text);
      return root.isArray() ? Json.MAPPER.createObjectNode().set("stages", root) : root;
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
      throw new UserError(
          name + line + " is not valid JSON. Check its commas, quotes and brackets there.", e);
    }
  }

  private static JsonNode lowerCaseKeys(JsonNode node) {
    if (node.isArray()) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(node.valueStream().map(HandWrittenProfile::lowerCaseKeys).toList());
    }
    ObjectNode copy = Json.MAPPER.createObjectNode();
    node.properties()
        .forEach(
            field ->
                copy.set(
                    field.getKey().strip().toLowerCase(Locale.ROOT),
                    lowerCaseKeys(field.getValue())));
    return node.isObject() ? copy : node;
  }

  private static Profile.StageCost stage(String file, JsonNode stage) {
    String name = stage.path("name").asText("").strip();
    if (name.isEmpty()) {
      throw new UserError(
          file + " has a stage with no name. Name each for its function or module.");
    }
    return new Profile.StageCost(
        name,
        amount(file, stage, "latency_ms").map(ms -> ms / 1e3).orElse(null),
        amount(file, stage, "peak_memory_mib").map(mib -> mib * Figures.MIB).orElse(null));
  }

  private static Optional<Double> amount(String file, JsonNode holder, String key) {
    JsonNode value = holder.path(key);
    if (value.isMissingNode() || value.isNull()) {
      return Optional.empty();
    }
    double number = value.isBoolean() ? Double.NaN : value.asDouble(Double.NaN);
    if (!(number >= 0) || Double.isInfinite(number)) {
      throw new UserError(
          file + ": " + key + " is " + value + ". Give a plain number that is not negative.");
    }
    return Optional.of(number);
  }

  private static List<Fact> facts(String file, JsonNode root) {
    List<Fact> facts = new ArrayList<>();
    String label = root.path("profile").asText("");
    if (!root.path("representative").asText("true").strip().matches("(?i)true|yes|1")) {
      facts.add(
          fact(
              FactKey.REPRESENTATIVE,
              Fact.NO,
              file,
              "representative: " + root.path("representative").asText()));
    } else if (NOT_PRODUCTION.matcher(label + " " + file.replaceFirst(".*/", "")).find()) {
      facts.add(fact(FactKey.REPRESENTATIVE, Fact.NO, file, label));
    }
    amount(file, root.path("objective"), "target_ms")
        .ifPresent(ms -> facts.add(fact(FactKey.TARGET_MS, ms.toString(), file, "target_ms")));
    amount(file, root, "memory_budget_mib")
        .ifPresent(
            mib ->
                facts.add(
                    fact(FactKey.MEMORY_BUDGET_MIB, mib.toString(), file, "memory_budget_mib")));
    return facts;
  }

  private static Fact fact(FactKey key, String value, String file, String quote) {
    return new Fact(key, value, new Source(file, quote), Fact.Standing.STATED, Fact.Rank.LOG, "");
  }
}
