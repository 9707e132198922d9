package warpeval.io;

import com.fasterxml.jackson.core.type.TypeReference;
import freemarker.cache.TemplateLoader;
import freemarker.core.OutputFormat;
import freemarker.template.Configuration;
import freemarker.template.TemplateException;
import freemarker.template.TemplateExceptionHandler;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders the FreeMarker files of one folder, the same way in every locale. */
public final class Templates {
  private final Configuration configuration = new Configuration(Configuration.VERSION_2_3_34);

  public Templates(Path folder, OutputFormat format) {
    configuration.setTemplateLoader(new PathLoader(folder));
    configuration.setOutputFormat(format);
    configuration.setLocale(Locale.ROOT);
    configuration.setLocalizedLookup(false);
    configuration.setNumberFormat("computer");
    configuration.setTemplateExceptionHandler(TemplateExceptionHandler.RETHROW_HANDLER);
    configuration.setLogTemplateExceptions(false);
  }

  /** A template sees the model as its JSON has it, and its output format as {@code format}. */
  public String render(String name, Object model) {
    Map<String, Object> data = Json.MAPPER.convertValue(Json.tree(model), new TypeReference<>() {});
    data.put("format", configuration.getOutputFormat());
    var out = new StringWriter();
    try {
      configuration.getTemplate(name).process(data, out);
    } catch (IOException | TemplateException e) {
      throw new HostError("The template " + name + " failed: " + e.getMessage(), e);
    }
    return out.toString();
  }

  /** FreeMarker's own loaders cannot read a path inside a jar's file system. */
  private record PathLoader(Path folder) implements TemplateLoader {
    @Override
    public @Nullable Object findTemplateSource(String name) {
      return Files.isRegularFile(folder.resolve(name)) ? folder.resolve(name) : null;
    }

    @Override
    public long getLastModified(Object source) {
      return -1;
    }

    @Override
    public Reader getReader(Object source, String encoding) throws IOException {
      return Files.newBufferedReader((Path) source);
    }

    @Override
    public void closeTemplateSource(Object source) {}
  }
}
