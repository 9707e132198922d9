package warpeval.cli;

/** The commands on profiles and traces. */
record EvidenceCommands(Invocation call) {}
