package warpeval.evidence.packet;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** A kind of cost. Figures of two planes are never added or ranked together. */
public enum Plane {
  HOST_TIME,
  DEVICE_TIME,
  DENSE_SIZE,
  LOGICAL_STORAGE,
  PHYSICAL_MEMORY;

  @JsonValue
  public String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String title() {
    return key().replace('_', ' ');
  }
}
