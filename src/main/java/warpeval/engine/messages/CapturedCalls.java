package warpeval.engine.messages;

import org.jspecify.annotations.Nullable;

/**
 * Where a seam's calls are replayed from.
 *
 * @param root the copy of the target that runs them
 * @param method how their arguments were saved; null if they could not be
 */
public record CapturedCalls(String root, String store, @Nullable String method) {}
