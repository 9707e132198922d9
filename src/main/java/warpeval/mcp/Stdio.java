package warpeval.mcp;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import warpeval.io.Disk;
import warpeval.io.Json;

/**
 * One message to a line. The SDK's own transport ignores cancellation and lets calls outlive the
 * input, and either would leave a workload running.
 */
final class Stdio implements McpServerTransportProvider {
  private static final int GRACE_MILLISECONDS = 1000;
  private static final String UNREADABLE =
      "{\"jsonrpc\":\"2.0\",\"id\":null,\"error\":{\"code\":-32700,\"message\":\"This line is not a"
          + " JSON-RPC message.\"}}";

  private final McpJsonMapper mapper;
  private final PrintWriter out;
  private final Map<String, CompletableFuture<Void>> requests = new HashMap<>();
  private @Nullable McpServerSession session;

  Stdio(McpJsonMapper mapper, PrintWriter out) {
    this.mapper = mapper;
    this.out = out;
  }

  /** Returns when the input ends, having interrupted the calls that were still at work. */
  void read(BufferedReader in) {
    try {
      in.lines().filter(line -> !line.isBlank()).forEach(this::receive);
      CompletableFuture.allOf(requests.values().toArray(CompletableFuture<?>[]::new))
          .exceptionally(failed -> null)
          .completeOnTimeout(null, GRACE_MILLISECONDS, TimeUnit.MILLISECONDS)
          .join();
    } finally {
      requests.values().forEach(request -> request.cancel(true));
    }
  }

  private void receive(String line) {
    JSONRPCMessage message;
    try {
      message = McpSchema.deserializeJsonRpcMessage(mapper, line);
    } catch (IOException | RuntimeException unreadable) {
      write(UNREADABLE);
      return;
    }
    requests.values().removeIf(CompletableFuture::isDone);
    if (message instanceof JSONRPCRequest request) {
      requests.put(Json.tree(request.id()).toString(), session().handle(request).toFuture());
    } else if (message instanceof JSONRPCNotification notice
        && notice.method().equals("notifications/cancelled")) {
      // This interrupts the call's thread, and no answer is sent.
      Optional.ofNullable(notice.params())
          .map(params -> requests.get(Json.tree(params).path("requestId").toString()))
          .ifPresent(request -> request.cancel(true));
    } else {
      session().handle(message).onErrorComplete().subscribe();
    }
  }

  private synchronized void write(String line) {
    out.print(line + "\n");
    out.flush();
  }

  private McpServerSession session() {
    return requireNonNull(session);
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory factory) {
    session = factory.create(new Outlet());
  }

  @Override
  public Mono<Void> notifyClients(String method, Object params) {
    return session().sendNotification(method, params);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return session().closeGracefully();
  }

  private final class Outlet implements McpServerTransport {
    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
      return Mono.fromRunnable(
          () -> write(Disk.unchecked(() -> mapper.writeValueAsString(message))));
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return mapper.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
