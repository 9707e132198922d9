package warpeval.choices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import warpeval.protocol.plan.Requirement;
import warpeval.protocol.plan.Requirement.Quantity;

class RequirementsTest {
  @Test
  void deviceMemoryHasAThresholdOfItsOwn() {
    assertThat(Values.requirement("device-memory <= 2GiB"))
        .isEqualTo(new Requirement(Quantity.DEVICE_MEMORY, 2L << 30, "device-memory<=2GiB"));
    assertThat(Values.requirement("memory<=2GiB").quantity()).isEqualTo(Quantity.MEMORY);
    assertThat(Values.requirement("speed-up>=2").quantity()).isEqualTo(Quantity.SPEEDUP);
    assertThatThrownBy(() -> Values.requirement("device-memory>=2GiB"))
        .hasMessageContaining("device-memory<=2GiB");
  }
}
