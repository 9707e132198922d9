package warpeval.mcp;

import java.util.function.Function;

/**
 * One thing that a model may ask for.
 *
 * @param output the name of its result's schema, which is that of the command's {@code --json}
 */
record Tool(
    String name,
    String description,
    Effect effect,
    ArgumentSchema input,
    String output,
    Function<ToolCall, Object> action) {
  /** What a client may tell the person about it. */
  enum Effect {
    READS,
    RECORDS,
    RUNS
  }
}
