package warpeval.evidence;

import java.util.List;
import java.util.function.Function;
import warpeval.evidence.packet.Packet;

/** Several packets as one document. Their figures are listed together and never added. */
public record PacketSet(
    String schema,
    List<String> files,
    String format,
    boolean trusted,
    boolean complete,
    List<String> findings,
    List<Packet.Amount> facts,
    List<String> gaps,
    List<Packet> packets) {

  public static PacketSet of(List<Packet> packets) {
    List<String> formats = packets.stream().map(Packet::format).distinct().toList();
    return new PacketSet(
        Packet.SCHEMA,
        packets.stream().flatMap(packet -> packet.files().stream()).toList(),
        formats.size() == 1 ? formats.get(0) : "mixed",
        packets.stream().allMatch(Packet::trusted),
        packets.stream().allMatch(Packet::complete),
        cited(packets, Packet::findings),
        packets.stream()
            .flatMap(
                packet ->
                    packet.facts().stream()
                        .map(
                            fact ->
                                new Packet.Amount(
                                    fact.code(),
                                    fact.label(),
                                    fact.value(),
                                    fact.unit(),
                                    cite(packet, fact.source()))))
            .toList(),
        cited(packets, Packet::gaps),
        packets);
  }

  private static List<String> cited(List<Packet> packets, Function<Packet, List<String>> texts) {
    return packets.stream()
        .flatMap(packet -> texts.apply(packet).stream().map(text -> cite(packet, text)))
        .toList();
  }

  private static String cite(Packet packet, String text) {
    return packet.files().get(0) + ": " + text;
  }
}
