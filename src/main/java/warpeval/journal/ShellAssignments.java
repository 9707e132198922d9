package warpeval.journal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The variables that a shell command sets. Where a value's end is in doubt, more is taken. */
final class ShellAssignments {
  private static final Pattern NAME = Pattern.compile("(?<![^\\s;&|({`'\"])[A-Za-z_]\\w*\\+?=");

  /** A number, a flag, or another variable's name. */
  private static final Pattern PUBLIC =
      Pattern.compile(
          "(?i)(['\"]?)([-+]?[\\d.,]*(e[-+]?\\d+)?|true|false|yes|no|on|off)\\1"
              + "|(\"?)\\$([a-z_]\\w*|\\{\\w+})\\4");

  private ShellAssignments() {}

  /** The command with what {@code withhold} makes of each private value, quotes included. */
  static String withheld(String command, UnaryOperator<String> withhold) {
    var result = new StringBuilder();
    Matcher name = NAME.matcher(command);
    int done = 0;
    while (name.find(done)) {
      int end = endOfValue(command, name.start(), name.end());
      String value = command.substring(name.end(), end);
      result
          .append(command, done, name.end())
          .append(PUBLIC.matcher(value).matches() ? value : withhold.apply(value));
      done = end;
    }
    return result.append(command.substring(done)).toString();
  }

  private static int endOfValue(String command, int name, int value) {
    Deque<String> closers = new ArrayDeque<>();
    String before = name > 0 ? command.substring(name - 1, name) : "";
    // In `env 'NAME=two words'`, the quote opens before the name.
    boolean quotedWhole = before.equals("'") || before.equals("\"");
    int at = value;
    while (at < command.length()) {
      boolean escapes = command.charAt(at) == '\\' && !"'".equals(closers.peek());
      String next = command.substring(at, Math.min(command.length(), at + (escapes ? 2 : 1)));
      if (closers.isEmpty() && (quotedWhole ? next.equals(before) : next.matches("[\\s;&|<>)]"))) {
        break;
      }
      if (next.equals(closers.peek())) {
        closers.pop();
      } else if (opens(next, closers, command.charAt(at - 1))) {
        closers.push(next.replace('(', ')').replace('{', '}'));
      }
      at += next.length();
    }
    return at;
  }

  private static boolean opens(String next, Deque<String> closers, char previous) {
    String within = closers.isEmpty() ? "" : closers.element();
    if (within.equals("'")) {
      return false;
    }
    return within.endsWith("\"")
        ? next.equals("`") || (previous == '$' && next.matches("[({]"))
        : next.matches("['\"`({]|\\\\\"");
  }
}
