package warpeval.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;

/** The formats that are lines or tables. */
class TableFuzzer extends Importing {
  private static final List<String> SAVED_BY_HAND =
      List.of(
          "Costs\n\nname;latency_ms;peak_memory_mib\nTotal;2.000,5;\n\"a;\nb\";7,5;n/a\n",
          "| name | latency_ms |\n|---|---:|\n| snap | 1 200 |\n",
          "Time (%),Total Time (ns),Instances,Style,Range\n100.0,5000,2,PushPop,:step\n",
          "Total (MB),Count,Avg (MB),Operation\n2.500,2,1.250,[CUDA memcpy HtoD]\n",
          "process 7:\"python run.py\";thread (0x7F): MainThread;main (run.py:3) 4\n");

  TableFuzzer() {
    super(
        Stream.concat(
            Stream.of("hand-written-csv", "nsight csv", "nsight text", "pstats", "collapsed")
                .map(Fixtures::bytes),
            SAVED_BY_HAND.stream().map(text -> text.getBytes(UTF_8))));
  }
}
