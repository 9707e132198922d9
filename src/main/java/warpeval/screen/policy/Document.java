package warpeval.screen.policy;

/** Prose to be read. Its name is what a fact cites. */
public record Document(String name, String text) {}
