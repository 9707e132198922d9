package warpeval.protocol;

import java.util.List;

/**
 * Real calls that gave their recorded results again in a fresh process.
 *
 * @param method how the arguments were copied
 * @param calls which calls were kept, counted from 0
 * @param spread the largest difference between a recorded and a replayed float
 */
public record Capture(
    String method,
    List<Integer> calls,
    String arguments,
    String result,
    boolean writesArguments,
    double spread) {}
