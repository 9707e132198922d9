package warpeval.screen.patterns;

import static warpeval.screen.model.Trait.DEVICE_ARRAY;

import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import warpeval.protocol.target.PatternClass;
import warpeval.screen.model.Act;
import warpeval.screen.model.CallSite;
import warpeval.screen.model.FunctionModel;
import warpeval.screen.model.Sighting;

/** Class 7: a call into CUDA code, or code that already uses Warp. Neither says where it runs. */
final class CudaCalls extends Detector {
  /** Packages whose functions are CUDA kernels. */
  private static final Set<String> PACKAGES =
      Set.of(
          "cucim",
          "cudf",
          "cugraph",
          "cuml",
          "cupyx",
          "cuspatial",
          "cuvs",
          "flash_attn",
          "frnn",
          "gsplat",
          "nerfacc",
          "nvdiffrast",
          "pyg_lib",
          "pylibcugraphops",
          "spconv",
          "tinycudann",
          "torch_cluster",
          "torch_spline_conv");

  /** The modules in which larger packages keep their CUDA operators. */
  private static final Pattern OPERATORS =
      Pattern.compile(
          "(kaolin|mmcv|pytorch3d)\\.ops\\..*|torchvision\\.ops\\..*(nms|roi_(align|pool)|deform_conv2d)");

  /** The customary names of the compiled half of a PyTorch package. */
  private static final Set<String> EXTENSIONS = Set.of("_C", "_ext", "ext_module");

  /** Calls that manage a device or move data, and compute nothing. */
  private static final Pattern HOUSEKEEPING =
      Pattern.compile(
          "^(torch|cupy|jax|tensorflow|numba|pycuda|pynvml|GPUtil)\\.|\\.(is|has|get|set|to|from|as)_?[A-Za-z_]*$|\\.[A-Z]\\w*$");

  CudaCalls() {
    super(PatternClass.CUDA_CALL, "maintained CUDA code that is already near the hardware's limit");
  }

  @Override
  @Nullable Detection find(FunctionModel function) {
    Sighting warp = function.find(Act.WARP_KERNEL, 0);
    if (warp != null) {
      return finding(Clarity.CLEAR, "already uses Warp", warp.line());
    }
    Sighting kernel = function.find(Act.CUDA_KERNEL, 0);
    if (kernel != null) {
      return finding(Clarity.CLEAR, "is an existing CUDA kernel", kernel.line());
    }
    for (CallSite call : function.calls()) {
      if (isCuda(call)) {
        return finding(
            Clarity.LIKELY, "calls existing CUDA code through " + call.name() + "()", call.line());
      }
    }
    return null;
  }

  private static boolean isCuda(CallSite call) {
    if (call.callee() != null) {
      return call.callee().does(Act.CUDA_KERNEL);
    }
    String target = call.target();
    if (target.isEmpty()) {
      return false;
    }
    boolean named =
        target.contains("cuda")
            || target.contains("CUDA")
            || call.passes(DEVICE_ARRAY)
            || (target.contains(".ops.") && OPERATORS.matcher(target).matches());
    for (int start = 0, dot = target.indexOf('.');
        dot >= 0 && !named;
        dot = target.indexOf('.', start)) {
      String part = target.substring(start, dot);
      named =
          start == 0
              ? PACKAGES.contains(part) || EXTENSIONS.contains(part)
              : EXTENSIONS.contains(part);
      start = dot + 1;
    }
    return named && (target.startsWith("cuda.") || !HOUSEKEEPING.matcher(target).find());
  }
}
