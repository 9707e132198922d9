package warpeval.screen.manifests.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.yaml.snakeyaml.LoaderOptions;
import warpeval.io.Json;

/** Parses TOML, YAML and JSON within limits. A broken file is an {@link UncheckedIOException}. */
public final class Trees {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_VALUES = 1_000_000;

  /** The YAML scanner takes time quadratic in the length of a line. */
  private static final int MAX_YAML_LINE = 100_000;

  private Trees() {}

  public static JsonNode toml(ManifestFile file) {
    return read(new TomlMapper().getFactory(), file);
  }

  public static JsonNode json(ManifestFile file) {
    return read(new JsonFactory(), file);
  }

  public static JsonNode yaml(ManifestFile file) {
    if (file.text().lines().anyMatch(line -> line.length() > MAX_YAML_LINE)) {
      throw new ManifestLimits.Exceeded(MAX_YAML_LINE + " characters in a line");
    }
    var options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    return read(YAMLFactory.builder().loaderOptions(options).build(), file);
  }

  private static JsonNode read(JsonFactory format, ManifestFile file) {
    try (JsonParser parser = new Bounded(format.createParser(file.text()))) {
      JsonNode root =
          Json.MAPPER
              .reader()
              .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .readTree(parser);
      return root == null ? Json.MAPPER.missingNode() : root;
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** The formats differ in which of Jackson's own limits they keep. */
  private static final class Bounded extends JsonParserDelegate {
    private int values;

    Bounded(JsonParser parser) {
      super(parser);
    }

    @Override
    public JsonToken nextToken() throws IOException {
      if (++values > MAX_VALUES) {
        throw new ManifestLimits.Exceeded(MAX_VALUES + " keys and values");
      }
      if (getParsingContext().getNestingDepth() > MAX_DEPTH) {
        throw new ManifestLimits.Exceeded(MAX_DEPTH + " levels of nesting");
      }
      return super.nextToken();
    }

    /** An alias is not expanded, and without its star it would pass for the name of a package. */
    @Override
    public String getText() throws IOException {
      boolean alias = delegate instanceof YAMLParser yaml && yaml.isCurrentAlias();
      return alias ? "*" + super.getText() : super.getText();
    }
  }
}
