package warpeval.screen.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.EnumSet;

/** Turns the bytes of a name into one shared string, and knows the keywords. One per thread. */
final class Names {
  /** A name that has been seen before. */
  static final class Name {
    final String text;
    final Token token;
    private final byte[] bytes;
    private final int hash;

    private Name(byte[] bytes, int hash, Token token) {
      this.text = new String(bytes, UTF_8);
      this.token = token;
      this.bytes = bytes;
      this.hash = hash;
    }
  }

  /** Generated code can hold names that collide; those past this many probes are not shared. */
  private static final int MAX_PROBES = 64;

  private Name[] table = new Name[1 << 14];
  private int size;

  Names() {
    for (Token keyword : EnumSet.range(Token.OR, Token.YIELD)) {
      byte[] bytes = keyword.spelling().getBytes(UTF_8);
      find(bytes, 0, bytes.length, keyword);
    }
  }

  /** The name at {@code source[from:to]}; a new one gets the given token. */
  Name find(byte[] source, int from, int to, Token token) {
    int hash = 0;
    for (int i = from; i < to; i++) {
      hash = 31 * hash + source[i];
    }
    int slot = home(hash);
    for (int probe = 0; probe < MAX_PROBES; probe++) {
      Name name = table[slot];
      if (name == null) {
        return add(slot, new Name(Arrays.copyOfRange(source, from, to), hash, token));
      }
      if (name.hash == hash && spells(name.bytes, source, from, to)) {
        return name;
      }
      slot = (slot + 1) & (table.length - 1);
    }
    return new Name(Arrays.copyOfRange(source, from, to), hash, token);
  }

  private static boolean spells(byte[] name, byte[] source, int from, int to) {
    if (name.length != to - from) {
      return false;
    }
    for (int i = 0; i < name.length; i++) {
      if (name[i] != source[from + i]) {
        return false;
      }
    }
    return true;
  }

  private int home(int hash) {
    return ((hash * 0x9E3779B9) >>> 8) & (table.length - 1);
  }

  private Name add(int slot, Name name) {
    table[slot] = name;
    if (++size * 2 > table.length) {
      Name[] old = table;
      table = new Name[old.length * 4];
      for (Name kept : old) {
        if (kept != null) {
          place(kept);
        }
      }
    }
    return name;
  }

  private void place(Name name) {
    int slot = home(name.hash);
    // A keyword takes its home slot, so that no run of collisions can hide it.
    Name moving = name;
    while (table[slot] != null) {
      if (moving.token.compareTo(Token.OR) >= 0) {
        Name displaced = table[slot];
        table[slot] = moving;
        moving = displaced;
      }
      slot = (slot + 1) & (table.length - 1);
    }
    table[slot] = moving;
  }
}
