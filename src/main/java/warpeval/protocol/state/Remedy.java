package warpeval.protocol.state;

import java.util.List;

/**
 * An option of {@code resume} that may close a gap.
 *
 * @param values each given with the option; none where only the user knows it
 */
public record Remedy(Option option, List<String> values) {
  /** Each is named for its option. */
  public enum Option {
    /** No option: the cause lies outside the settings. */
    NONE(""),
    WORKLOAD("'COMMAND'"),
    CHECK("'COMMAND'"),
    BUILD("'COMMAND'"),
    TIMEOUT("TIME"),
    PYTHON("EXE"),
    WITH("PACKAGE"),
    TOLERANCE("rtol=R,atol=A"),
    ORACLE("PATH::FUNCTION");

    private final String placeholder;

    Option(String placeholder) {
      this.placeholder = placeholder;
    }

    public String placeholder() {
      return placeholder;
    }

    public Remedy remedy(String... values) {
      return new Remedy(this, List.of(values));
    }
  }
}
