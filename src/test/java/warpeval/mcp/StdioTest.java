package warpeval.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import warpeval.cli.OwnProcess;
import warpeval.io.Disk;
import warpeval.io.Json;
import warpeval.testing.Sandbox;

/** The server over raw lines, for what a well-behaved client cannot show. */
@Tag("python")
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StdioTest {
  @TempDir Path root;
  private Process server;
  private BufferedReader replies;

  @AfterEach
  void stop() {
    server.destroy();
  }

  @Test
  void cancellingACallOrClosingTheInputEndsTheWorkload() throws Exception {
    Sandbox box = new Sandbox(root).withCandidate().file("run.py", OwnProcess.ENDLESS);
    box.json(
        "start",
        "sim",
        "--workload",
        "python run.py",
        "--python",
        Sandbox.PYTHON,
        "--intent",
        "optional");
    server = OwnProcess.of(box, "mcp").start();
    replies = server.inputReader(UTF_8);
    send("this is no message");
    assertThat(next().at("/error/code").asInt()).isEqualTo(-32700);
    send(
        "{'jsonrpc':'2.0','id':0,'method':'initialize','params':{'protocolVersion':'2025-06-18','capabilities':{'elicitation':{}},'clientInfo':{'name':'test','version':'1'}}}");
    assertThat(next().at("/result/protocolVersion").asText()).isEqualTo("2025-06-18");
    send("{'jsonrpc':'2.0','method':'notifications/initialized'}");

    call(1, "request_approval");
    send(
        "{'jsonrpc':'2.0','id':"
            + next().path("id")
            + ",'result':{'action':'accept','content':{'answer':'yes'}}}");
    ProcessHandle first = OwnProcess.awaitWorkload(box);
    call(2, "status");
    assertThat(next().at("/result/structuredContent/state").asText()).isEqualTo("RUNNING");
    assertThat(box.refusal("resume"))
        .as("looking must not release the lock")
        .contains("Another command");
    send("{'jsonrpc':'2.0','method':'notifications/cancelled','params':{'requestId':1}}");
    OwnProcess.awaitEnd(first);

    call(3, "resume");
    ProcessHandle second = OwnProcess.awaitWorkload(box);
    server.getOutputStream().close();
    assertThat(server.waitFor()).isZero();
    OwnProcess.awaitEnd(second);
    assertThat(replies.lines()).as("neither call is answered").isEmpty();
    assertThat(Disk.text(box.folder.resolve("stderr"))).isEmpty();
    assertThat(box.state("status")).isEqualTo("RUNNING");
  }

  private void call(int id, String tool) throws IOException {
    send(
        "{'jsonrpc':'2.0','id':" + id + ",'method':'tools/call','params':{'name':'" + tool + "'}}");
  }

  private void send(String line) throws IOException {
    server.getOutputStream().write((line.replace('\'', '"') + "\n").getBytes(UTF_8));
    server.getOutputStream().flush();
  }

  private JsonNode next() throws IOException {
    return Json.MAPPER.readTree(replies.readLine());
  }
}
