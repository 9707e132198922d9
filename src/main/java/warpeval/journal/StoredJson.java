package warpeval.journal;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.reflect.RecordComponent;
import org.jspecify.annotations.Nullable;
import warpeval.io.Json;

/** Reads what the tool stored. Damage is an {@link IllegalArgumentException}. */
final class StoredJson {
  private static final int MOST_TOKENS = 2_000_000;
  private static final ObjectMapper STRICT = strict();

  private StoredJson() {}

  static JsonNode parse(String line) {
    try {
      return STRICT.readTree(line);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(e);
    }
  }

  static <T> T as(JsonNode tree, Class<T> type) {
    if (!tree.isObject()) {
      throw new IllegalArgumentException("not an object");
    }
    return STRICT.convertValue(tree, type);
  }

  private static ObjectMapper strict() {
    ObjectMapper mapper = Json.MAPPER.copy().setAnnotationIntrospector(new DeclaredNulls());
    mapper
        .getFactory()
        .setStreamReadConstraints(
            StreamReadConstraints.builder().maxTokenCount(MOST_TOKENS).build());
    return mapper;
  }

  /** No hash covers the last line, so a field that it has lost must be noticed here. */
  private static final class DeclaredNulls extends JacksonAnnotationIntrospector {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonSetter.Value findSetterInfo(Annotated member) {
      if (!(member instanceof AnnotatedParameter parameter)
          || !parameter.getDeclaringClass().isRecord()) {
        return super.findSetterInfo(member);
      }
      RecordComponent field =
          parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
      boolean optional =
          field.getAnnotatedType().isAnnotationPresent(Nullable.class)
              || field.getType().isPrimitive();
      boolean freeForm = field.getGenericType().getTypeName().contains(Object.class.getName());
      return JsonSetter.Value.construct(
          optional ? Nulls.SET : Nulls.FAIL, freeForm ? Nulls.SET : Nulls.FAIL);
    }
  }
}
