package warpeval.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import warpeval.io.Disk;
import warpeval.io.Json;

/** The HTML in headless Chromium, with scripts off: wide and narrow, light and dark. */
@Tag("heavy")
class BrowserTest {
  /** A frame sets the width and the colour scheme, and its parent reads what came of them. */
  private static final String PROBE =
      """
      <!DOCTYPE html><meta charset="utf-8"><pre></pre>
      <iframe sandbox="allow-same-origin" style="width:1200px;color-scheme:light" srcdoc="PAGE"></iframe>
      <iframe sandbox="allow-same-origin" style="width:360px;color-scheme:dark" srcdoc="PAGE"></iframe>
      <script>
      onload = () => {
        const frames = [...document.querySelectorAll("iframe")];
        const views = frames.map(frame => {
          const page = frame.contentDocument, all = query => [...page.querySelectorAll(query)];
          all("details").forEach(details => details.open = true);
          const figures = all("a.figure[href^='#']");
          return {
            overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
            paper: frame.contentWindow.getComputedStyle(page.body).backgroundColor,
            foreign: all("script, link, img, iframe, [src], [href*='//']").length,
            plots: all("figure svg[role=img][aria-label]").map(plot => plot.getBoundingClientRect().width),
            dead: all("a[href^='#']").filter(a => !page.getElementById(a.getAttribute("href").slice(1))).length,
            linked: figures.length,
            strayed: figures.filter(a => {
              const record = JSON.parse(page.getElementById(a.getAttribute("href").slice(1)).textContent);
              return !record.case.includes("<") && !a.title.includes(" of " + record.case + " in ");
            }).length,
            text: encodeURIComponent(page.body.innerText),
          };
        });
        frames.forEach(frame => frame.remove());
        document.querySelector("pre").textContent = JSON.stringify(views);
      };
      </script>
      """;

  @Test
  void thePageIsWholeAndFitsWithoutScriptsOrNetwork(@TempDir Path folder) throws Exception {
    Study study = new Study(folder, 1, RenderingTest.HOSTILE).complete().render();
    Path probe = folder.resolve("probe.html");
    Disk.write(
        probe,
        PROBE.replace(
            "PAGE", study.text(Study.HTML).replace("&", "&amp;").replace("\"", "&quot;")));
    String dom = dumpDom(probe, folder);
    JsonNode views =
        Json.MAPPER.readTree(dom.substring(dom.indexOf("<pre>") + 5, dom.indexOf("</pre>")));
    assertThat(views.findValuesAsText("paper"))
        .containsExactly("rgb(255, 255, 255)", "rgb(20, 23, 28)");
    for (JsonNode view : views) {
      assertThat(List.of("overflow", "foreign", "dead", "strayed"))
          .allSatisfy(count -> assertThat(view.path(count).asInt(-1)).as(count).isZero());
      assertThat(view.path("linked").asInt()).isGreaterThan(150);
      assertThat(view.path("plots"))
          .hasSizeGreaterThan(8)
          .allMatch(width -> width.asDouble() > 200);
      assertThat(URLDecoder.decode(view.path("text").asText(), UTF_8))
          .contains("<script>alert(\"x\")</script>", "+ROUTE = 'warp-2'");
    }
  }

  private static String dumpDom(Path page, Path folder) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getenv().getOrDefault("CHROMIUM", "chromium"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    Path out = folder.resolve("dom.html");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(3, TimeUnit.MINUTES)).isTrue();
    } finally {
      browser.destroyForcibly();
    }
    return Disk.text(out);
  }
}
