package warpeval.evidence.nsight;

import warpeval.evidence.input.Input;
import warpeval.evidence.packet.Draft;
import warpeval.evidence.packet.Importer;

/** What {@code nsys stats} prints, as CSV or as text. */
public final class NsightImporter implements Importer {
  @Override
  public String format() {
    return "nsight";
  }

  @Override
  public String title() {
    return "Nsight Systems stats (CSV or text)";
  }

  @Override
  public boolean recognises(Input input) {
    return input.opening().lines().limit(2000).anyMatch(StatsReader::isHeaderOrBanner);
  }

  @Override
  public void read(Input input, Draft draft) {
    new NsightPacket(NsightStats.read(input), draft).describe();
  }
}
