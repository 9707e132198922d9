package warpeval.protocol;

import org.jspecify.annotations.Nullable;

/**
 * A patch that an outside author handed in.
 *
 * @param name its variant's name
 * @param file the patch, relative to the report
 * @param enable the setting that switches it on
 */
public record Submission(String name, String file, String enable, @Nullable String build) {}
