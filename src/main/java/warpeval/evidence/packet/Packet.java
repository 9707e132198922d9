package warpeval.evidence.packet;

import java.util.List;
import java.util.Map;

/**
 * What a file shows and what it cannot, as {@code schemas/evidence.schema.json} has it.
 *
 * @param complete false if the file was cut off, or the capture failed or lists only a part
 * @param details what only this format has
 */
public record Packet(
    String schema,
    List<String> files,
    String format,
    boolean trusted,
    boolean complete,
    boolean simulated,
    Map<String, Object> provenance,
    Checks health,
    Map<Plane, Capability> planes,
    List<String> findings,
    List<Amount> facts,
    List<String> gaps,
    Map<String, Object> details) {
  public static final String SCHEMA = "warp-eval/evidence/v1";

  /** One fact. {@code source} is the part of the file that it comes from. */
  public record Amount(String code, String label, Number value, Unit unit, String source) {}

  /** The failed checks, and how many records of each kind were read. */
  public record Checks(List<Health.Issue> issues, Map<String, Long> coverage) {}
}
