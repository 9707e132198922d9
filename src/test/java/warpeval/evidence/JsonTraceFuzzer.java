package warpeval.evidence;

import java.util.stream.Stream;

/** The formats that are JSON or JSON Lines. */
class JsonTraceFuzzer extends Importing {
  JsonTraceFuzzer() {
    super(
        Stream.of(
                "hand-written-json",
                "speedscope",
                "pytorch",
                "pypto",
                "candle-graph 10",
                "candle-graph 6")
            .map(Fixtures::bytes));
  }
}
