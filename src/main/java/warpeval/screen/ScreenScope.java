package warpeval.screen;

import java.util.List;

/**
 * What to screen, as the user typed it.
 *
 * @param seams paths, {@code PATH::SYMBOL}, dotted names or bare symbols; empty for everything
 * @param include globs or folders to keep to; tests, examples or vendored code that they name are
 *     read
 * @param exclude globs or folders to leave out
 */
public record ScreenScope(List<String> seams, List<String> include, List<String> exclude) {}
