package warpeval.engine.messages;

import org.jspecify.annotations.Nullable;
import warpeval.measure.python.Request;

/** Compiles a file's kernels for CUDA, which needs no device. */
public record CompileRequest(String file, String folder, int architecture)
    implements Request<CompileRequest.Reply> {
  /** What was written into the folder. */
  public record Reply(long ptxBytes, long cubinBytes, int kernels, @Nullable String problem) {}

  @Override
  public String operation() {
    return "compile";
  }

  @Override
  public Class<CompileRequest.Reply> replyType() {
    return CompileRequest.Reply.class;
  }
}
