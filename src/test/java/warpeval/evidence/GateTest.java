package warpeval.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import warpeval.io.Disk;
import warpeval.protocol.facts.Facts;
import warpeval.protocol.measured.Profile;
import warpeval.protocol.shares.UserProfileShare;
import warpeval.protocol.target.Seam;
import warpeval.testing.Sandbox;

/** {@code start --profile}: which evidence Gate F may rest on. */
class GateTest {
  private static final String SMALL = Fixtures.PSTATS.replace("0.750", "0.100");
  private static final String STACKS =
      "main (run.py:1);close_pairs (sim/contacts.py:5) %s\nmain (run.py:2) %s\n";

  private Sandbox box;

  @BeforeEach
  void makeTarget(@TempDir Path folder) {
    box = new Sandbox(folder).withCandidate();
  }

  private String start(String file, String profile, String... more) {
    Disk.write(box.folder.resolve(file), profile);
    return box.run(
            Stream.concat(
                    Stream.of("start", "sim", "--profile", file, "--objective", "latency"),
                    Stream.of(more))
                .toArray(String[]::new))
        .out();
  }

  private static String spans(String device, String more) {
    return new Candle(9, "infer", device, more)
        .measured("step", "", 0, 1000)
        .span("close_pairs", "step", 0, 50)
        .completeAt(1000);
  }

  @Test
  void aSmallShareFiresTheGateFromAnyFormatThatShowsIt() {
    assertThat(start("p", SMALL)).startsWith("ABORT — Gate F").contains("2.0 s / 1.9 s = 1.05×");
    assertThat(start("p", STACKS.formatted(30, 970)))
        .startsWith("ABORT — Gate F")
        .contains("1000 samples / 970 samples");
    assertThat(start("p", spans("cpu", ""))).startsWith("ABORT — Gate F");
  }

  @Test
  void aLargeShareIsShown() {
    assertThat(start("p", Fixtures.PSTATS))
        .contains(
            "observed for close_pairs: 38 % of the time; if it were free, time 2.0 s / 1.2 s ="
                + " 1.6×");
  }

  @Test
  void theGateSaysWhyItDoesNotRestOnAProfile() {
    assertThat(start("smoke.txt", SMALL)).contains("may not stand for production");
    assertThat(start("smoke.txt", SMALL, "--fact", "representative=yes")).startsWith("ABORT");
    assertThat(start("p", SMALL.replaceFirst(".*'sum'.*\n", "")))
        .contains("F does not fire on p: the file is cut off", "5.0 % of the time");
    assertThat(start("p", SMALL, "--fact", "device=cuda")).contains("may work on a GPU");
    assertThat(start("p", SMALL.replace("{method 'sum'", "{method 'cuda'"))).contains("uses a GPU");
    assertThat(start("p", STACKS.formatted(3, 12))).contains("15 samples are too few");
    assertThat(start("p", STACKS.formatted(30, 970), "--fact", "target-ms=5"))
        .contains("has no clock");
    assertThat(start("p", spans("cuda:0", ""))).contains("only the time of launches");
    assertThat(start("p", spans("cpu", ",'tags':{'data':'synthetic'}")))
        .contains("tag data: synthetic");
    assertThat(start("p", spans("cpu", "").replace("\"timestamp_ns\":1000", "\"timestamp_ns\":9")))
        .contains("it is untrusted");
    assertThat(start("p", Fixtures.PYPTO)).contains("its cycles are simulated");
    assertThat(start("p", Fixtures.KERNELS.replace("gemm", "close_pairs")))
        .contains("4.0 ms of an unknown whole");
  }

  @ParameterizedTest
  @CsvSource({
    "map (/usr/lib/python3.11/multiprocessing/pool.py:367), waits for other processes",
    "result (concurrent/futures/_base.py:451), waits for other processes",
    "_retrieve (C:\\env\\joblib\\parallel.py:1700), waits for other processes",
    "communicate (subprocess.py:1200), waits for other processes",
    "_find_and_load (<frozen importlib._bootstrap>:1176), mostly imports",
    "savefig (matplotlib/pyplot.py:1100), mostly plotting"
  })
  void timeThatIsNotTheWorkKeepsTheGateOpen(String frame, String why) {
    assertThat(start("p", STACKS.formatted(30, 70) + "main (run.py:3);" + frame + " 900\n"))
        .contains("F does not fire on p: it", why);
  }

  @Test
  void aWorkersOwnStackIsNoWaiting() {
    String worker =
        "_bootstrap (multiprocessing/process.py:314);worker (multiprocessing/pool.py:125);";
    assertThat(start("p", STACKS.formatted(30, 970).replace("main (", worker + "main (")))
        .startsWith("ABORT — Gate F");
  }

  @Test
  void seamsThatAreSmallAloneAreJudgedTogetherAndNestedOnesOnce() {
    String pairs =
        """
        import numpy as np
        def close_pairs(p, r):
            return np.linalg.norm(p[:, None] - p[None], axis=-1) < r
        def other(p, r):
        """;
    String rest = "main (run.py:2) 600\n";
    Path file = box.folder.resolve("sim/contacts.py");
    Disk.write(file, pairs + "    return np.linalg.norm(p[:, None] - p[None], axis=-1) > r\n");
    assertThat(
            start(
                "p", rest + "close_pairs (sim/contacts.py:3) 200\nother (sim/contacts.py:5) 200\n"))
        .contains("2 seams that are small alone take 40 % together");
    Disk.write(file, pairs + "    return close_pairs(p, r)\n");
    assertThat(start("p", rest + "other (sim/contacts.py:5);close_pairs (sim/contacts.py:3) 200\n"))
        .startsWith("ABORT — Gate F");
  }

  @Test
  void aProfileNamesACostlyFunctionThatTheSourceDoesNot() {
    Disk.write(
        box.folder.resolve("sim/slow.py"),
        """
        def fib(n):
            return n if n < 2 else fib(n - 1) + fib(n - 2) * 1
        def load(path):
            return open(path).read()
        """);
    String small = STACKS.formatted(30, 70);
    assertThat(start("p", small + "fib (sim/slow.py:2) 900\n"))
        .contains("fib: takes 90 % of p; it matches no pattern", "Screened out: close_pairs");
    assertThat(start("p", small + "load (sim/slow.py:4) 900\n")).startsWith("ABORT — Gate F");
  }

  @Test
  void aNamedFileOfDenseFunctionsEndsAtGateC() {
    String dense =
        "import numpy as np\n"
            + "def mix(a, b):\n"
            + "    return np.fft.fft(a @ b)\n"
            + "def name():\n"
            + "    return 'x'\n";
    Disk.write(box.folder.resolve("sim/algebra/mix.py"), dense);
    assertThat(box.run("start", "sim", "--seam", "algebra/mix.py").out())
        .startsWith("ABORT — Gate C");
    assertThat(box.run("start", "sim", "--seam", "algebra").out()).startsWith("ABORT — Gate C");
    Disk.write(
        box.folder.resolve("sim/algebra/pick.py"),
        "import numpy as np\ndef pick(a):\n    return np.sort(a)\n");
    assertThat(box.run("start", "sim", "--seam", "algebra").out()).startsWith("NO CANDIDATE");
  }

  @Test
  void aNamesakeElsewhereIsNotTheSeam() {
    assertThat(start("p", SMALL.replace("contacts.py", "other.py")))
        .contains("no entry for 1 seam");
    var method = new Seam("src/sim/grid.py", "Grid.query", 40, null);
    Function<Integer, Profile.StageCost> at =
        line -> Profile.StageCost.ofFunction("query", "C:\\env\\sim\\grid.py", line, 1);
    var both = new Profile("p", 9.0, List.of(at.apply(10), at.apply(39)), false, 0, null, null);
    assertThat(both.stagesOf(method)).containsExactly(at.apply(39));
    var other = new Profile("p", 9.0, List.of(at.apply(10)), false, 0, null, null);
    assertThat(new UserProfileShare(other, method, new Facts(List.of())).forGate()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'\"profile\": \"a Smoke test\"', false",
    "'\"representative\": false', false",
    "'\"profile\": \"demolition site\"', true"
  })
  void aProfileMayDisownItself(String field, boolean fires) {
    String profile =
        Desk.json(
            "{%s, 'total_ms': 100, 'stages': [{'name': 'contacts', 'latency_ms': 1}]}", field);
    assertThat(start("p", profile).startsWith("ABORT")).isEqualTo(fires);
  }
}
