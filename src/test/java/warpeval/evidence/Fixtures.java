package warpeval.evidence;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** One small, sound file of each format. */
final class Fixtures {
  static final String HAND_JSON =
      """
      {"profile": "café", "total_ms": 2000, "objective": {"target_ms": 900}, "stages": [
        {"name": "snap", "latency_ms": 7.5, "peak_memory_mib": 40},
        {"name": "draw", "latency_ms": 1200.5}]}
      """;
  static final String HAND_CSV =
      "name,latency_ms,peak_memory_mib\ntotal,2000,\nsnap,7.5,40\ndraw,1200.5,\n";
  static final String KERNELS =
      """
      Processing [run.sqlite] with [/opt/reports/cuda_gpu_kern_sum.py]...
      Time (%),Total Time (ns),Instances,Avg (ns),Name
      60.0,6000000,1200,5000.0,"void scale<int, 2>(T1)"
      40.0,4000000,8,500000.0,gemm
      """;
  static final String NSIGHT_TEXT =
      """
       ** CUDA API Summary (cuda_api_sum):

       Time (%)  Total Time (ns)  Num Calls        Name
       --------  ---------------  ---------  ----------------
           75.0        3,000,000      1,500  cudaLaunchKernel
           25.0        1,000,000          2  cudaMalloc

      Processing [run.sqlite] with [/opt/reports/nvtx_sum.py]...
      SKIPPED: run.sqlite does not contain NVTX data.

       ** CUDA GPU Trace (cuda_gpu_trace):

       Start (ns)  Duration (ns)  GrdX  Bytes (MB)   Device   Strm          Name
       ----------  -------------  ----  ----------  --------  ----  ------------------
            1,000            500             2.500  A100 (0)     7  [CUDA memcpy HtoD]
            1,200            800    64              A100 (0)     8  void scale<int, 2>
      """;
  static final String PSTATS =
      """
               12 function calls (9 primitive calls) in 2.000 seconds

         Ordered by: cumulative time

         ncalls  tottime  percall  cumtime  percall filename:lineno(function)
              1    1.250    1.250    2.000    2.000 C:\\my work\\run (2).py:1(<module>)
            5/2    0.500    0.100    0.750    0.375 sim/contacts.py:4(close_pairs)
              6    0.250    0.042    0.250    0.042 {method 'sum' of 'numpy.ndarray' objects}
      """;
  static final String COLLAPSED =
      """
      main (run.py:3);walk (tree.py:5);walk (tree.py:9) 30
      main (run.py:4);draw (view.py:2) 60
      main (run.py:5) 10
      """;
  static final String SPEEDSCOPE =
      Desk.json(
          """
          {'$schema':'speedscope','shared':{'frames':[{'name':'a','file':null},{'name':'b','file':'x.py','line':3},{'name':'b','file':'x.py','line':4}]},
           'profiles':[{'type':'sampled','name':'one','samples':[[0,1],[0,2,1],[0]],'weights':[1,1,4],'unit':'milliseconds'},
             {'type':'evented','name':'two','unit':'microseconds','events':[{'type':'O','at':0,'frame':0},
               {'type':'O','at':10,'frame':1},{'type':'O','at':15,'frame':2},{'type':'C','at':20,'frame':2},{'type':'C','at':30,'frame':1},{'type':'C','at':50,'frame':0}]}]}
          """);
  static final String PYTORCH =
      Desk.json(
          """
          {'env':{'TOKEN':'hunter2'},'deviceProperties':[{'id':0,'name':'A100'}],'traceEvents':[
           {'ph':'X','cat':'kernel','name':'gemm','pid':0,'tid':7,'ts':1695835542514300.001,'dur':20.002,'args':{'device':0,'correlation':51}},
           {'ph':'X','cat':'Kernel','name':'gemm','pid':0,'tid':8,'ts':1695835542514310.001,'dur':20,'args':{'device':0,'correlation':51,'occupancy':N/A}},
           {'ph':'X','cat':'kernel','name':'early N/A','pid':0,'tid':7,'ts':1695835542514000,'dur':5,'args':{'device':0,'correlation':9}},
           {'ph':'X','cat':'gpu_memcpy','name':'Memcpy HtoD','pid':0,'tid':7,'ts':1695835542514400,'dur':3,'args':{'correlation':1,'bytes':4096}},
           {'ph':'X','cat':'gpu_user_annotation','name':'step','pid':0,'tid':7,'ts':1695835542514000,'dur':900},
           {'ph':'X','cat':'cpu_op','name':'aten::mm','pid':1,'tid':1,'ts':1695835542514210,'dur':60,'args':{'External id':2,'note':'hunter2'}},
           {'ph':'X','cat':'cpu_op','name':'aten::linear','pid':1,'tid':1,'ts':1695835542514200,'dur':100,'args':{'External id':1}},
           {'ph':'X','cat':'cuda_runtime','name':'cudaLaunchKernel','pid':1,'tid':1,'ts':1695835542514220,'dur':5,'args':{'correlation':51,'External id':2}},
           {'ph':'X','cat':'cpu_op','name':'aten::copy_','pid':1,'tid':1,'ts':1695835542514300,'dur':10,'args':{'External id':3}},
           {'ph':'X','cat':'cuda_runtime','name':'cudaMemcpy','pid':1,'tid':1,'ts':1695835542514301,'dur':5,'args':{'correlation':1,'External id':1}},
           {'ph':'i','name':'[memory]','ts':1,'args':{'Bytes':512,'Total Allocated':9000,'Total Reserved':16384,'Device Type':1,'Device Id':0}}
          ]}
          """);
  static final String PYPTO =
      Desk.json(
          """
          {'version':'2.5','metadata':{'totalCycles':100,'scheduleResult':'SUCCESS','chipArch':'DAV_2201'},'timeline':[
           {'eventType':'INIT_DDR_BUFFER','clock':-1,'memId':9},
           {'eventType':'ALLOC_EXEC','clock':0,'memId':1,'addrStart':0,'addrEnd':1024,'size':1024,%1$s},
           {'eventType':'ALLOC_EXEC','clock':0,'memId':2,'addrStart':1024,'addrEnd':3072,'size':2048,%1$s},
           {'eventType':'SPILL','clock':20,'beginClock':20,'endClock':50,'memId':2,'addrStart':1024,'addrEnd':3072,'spillCopyoutOpMagic':7,'spillCopyoutSize':2048,%1$s},
           {'eventType':'ALLOC_EXEC','clock':20,'memId':3,'addrStart':1024,'addrEnd':5120,'size':4096,%1$s},
           {'eventType':'OP_RETIRE','clock':60,'freedMemIds':[1,3]},
           {'eventType':'ALLOC_EXEC','clock':60,'memId':4,'addrStart':0,'addrEnd':2048,'size':2048,%1$s},
           {'eventType':'OP_RETIRE','clock':100,'freedMemIds':[4]}]}
          """,
          "'coreType':'AIV','coreIdx':0,'memType':'MEM_UB'");

  /** {('a.py', 3, 'f'): (1, 2, 0.25, 0.5, {})} */
  static final String CPROFILE_HEX =
      "fba903fa04612e7079e903000000da01662905e901000000e902000000e7000000000000d03fe7000000000000e03f7b3030";

  static final Map<String, String> TEXTS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("hand-written-json", HAND_JSON),
              Map.entry("hand-written-csv", HAND_CSV),
              Map.entry("nsight csv", KERNELS),
              Map.entry("nsight text", NSIGHT_TEXT),
              Map.entry("pstats", PSTATS),
              Map.entry("collapsed", COLLAPSED),
              Map.entry("speedscope", SPEEDSCOPE),
              Map.entry("pytorch", PYTORCH),
              Map.entry("pypto", PYPTO),
              Map.entry("candle-graph 6", Candle.step(60)),
              Map.entry(
                  "candle-graph 10",
                  Candle.activations().measured("root", "", 0, 1000).completeAt(1000))));

  private Fixtures() {}

  static Stream<String> textForms() {
    return TEXTS.keySet().stream();
  }

  static Stream<String> allForms() {
    return Stream.concat(textForms(), Stream.of("cprofile"));
  }

  static byte[] bytes(String form) {
    return form.equals("cprofile")
        ? HexFormat.of().parseHex(CPROFILE_HEX)
        : TEXTS.get(form).getBytes(UTF_8);
  }
}
