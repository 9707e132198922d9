package warpeval.evidence.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import warpeval.evidence.input.Input;
import warpeval.evidence.input.InputLimits;
import warpeval.io.UserError;

/** Reads the few types of Python's marshal format that a profile holds. It builds no code. */
final class Marshal {
  private static final int REMEMBERED = 0x80;
  private static final Object END = new Object();

  /** Stands for None, a boolean, and a dict within the top one: the callers, which are not kept. */
  private static final Object OTHER = new Object();

  private final Input input;
  private final DataInputStream in;
  private final List<Object> remembered = new ArrayList<>();

  /** Python 2 refers back only to these, and numbers them by themselves. */
  private final List<Object> interned = new ArrayList<>();

  Marshal(Input input, InputStream in) {
    this.input = input;
    this.in = new DataInputStream(in);
  }

  /** Hands over each entry of the dict that is the whole file. */
  void eachEntry(BiConsumer<Object, Object> entry) throws IOException {
    if ((in.readUnsignedByte() & REMEMBERED) != 0) {
      remembered.add(OTHER);
    }
    for (Object key = value(1); key != END; key = value(1)) {
      entry.accept(key, value(1));
    }
  }

  UserError damaged() {
    return input.error(
        "starts like a cProfile file, but is damaged. Copy it again as binary, or profile again.");
  }

  private Object value(int depth) throws IOException {
    if (depth > InputLimits.NESTING) {
      throw damaged();
    }
    int type = in.readUnsignedByte();
    int slot = (type & REMEMBERED) == 0 ? -1 : remembered.size();
    input.keep(slot < 0 ? 16 : 64);
    if (slot >= 0) {
      remembered.add(OTHER);
    }
    Object value =
        switch (type & ~REMEMBERED) {
          case '0' -> END;
          case 'N', 'T', 'F' -> OTHER;
          case 'i' -> Long.valueOf(int32());
          case 'I' -> Long.valueOf(int64());
          case 'l' -> Long.valueOf(longInteger());
          case 'g' -> Double.valueOf(Double.longBitsToDouble(int64()));
          case 'z', 'Z' -> text(in.readUnsignedByte());
          case 'a', 'A', 'u', 's' -> text(int32());
          case 't' -> intern(text(int32()));
          case ')' -> tuple(in.readUnsignedByte(), depth);
          case '(', '[' -> tuple(int32(), depth);
          case '{' -> skipDict(depth);
          case 'r' -> earlier(remembered, int32());
          case 'R' -> earlier(interned, int32());
          default -> throw damaged();
        };
    if (slot >= 0) {
      remembered.set(slot, value);
    }
    return value;
  }

  private int int32() throws IOException {
    return Integer.reverseBytes(in.readInt());
  }

  private long int64() throws IOException {
    return Long.reverseBytes(in.readLong());
  }

  private long longInteger() throws IOException {
    int digits = int32();
    if (digits < -4 || digits > 4) {
      throw damaged();
    }
    long value = 0;
    for (int digit = 0; digit < Math.abs(digits); digit++) {
      value |= (Short.reverseBytes(in.readShort()) & 0x7FFFL) << (15 * digit);
    }
    return digits < 0 ? -value : value;
  }

  private String text(int length) throws IOException {
    if (length < 0 || length > 1 << 20) {
      throw damaged();
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    input.keep(length);
    return InputLimits.name(new String(bytes, UTF_8));
  }

  private String intern(String text) {
    interned.add(text);
    return text;
  }

  private List<Object> tuple(int length, int depth) throws IOException {
    List<Object> items = new ArrayList<>();
    while (items.size() < length) {
      items.add(value(depth + 1));
    }
    return items;
  }

  private Object skipDict(int depth) throws IOException {
    while (value(depth + 1) != END) {
      value(depth + 1);
    }
    return OTHER;
  }

  private Object earlier(List<Object> values, int slot) {
    if (slot < 0 || slot >= values.size()) {
      throw damaged();
    }
    return values.get(slot);
  }
}
