package warpeval.protocol.contract;

/**
 * What a contract has an item for. Journals store the group and the name, so neither may change.
 */
public enum Promise {
  VALUES("results", "values"),
  WHOLE_RUN("results", "whole run"),
  TYPES("results", "dtype, shape and device"),
  ORDER("results", "order and ties"),
  GRADIENTS("results", "gradients"),
  ERRORS("edges", "errors"),
  OVERFLOW("edges", "overflow"),
  DEGENERATE("edges", "degenerate geometry"),
  FALLBACK("edges", "fallback"),
  MUTATION("sharing", "mutation"),
  OWNERSHIP("sharing", "ownership"),
  THREADS("sharing", "threads and streams"),
  KEPT("lifetime", "kept structures"),
  GRAPH_CAPTURE("lifetime", "graph capture"),
  PROCESSES("lifetime", "processes"),
  TEARDOWN("lifetime", "teardown"),
  SPREAD("workload", "run-to-run spread"),
  PROVENANCE("workload", "provenance"),
  COST_DRIVER("workload", "cost driver"),
  FRESH_INPUTS("workload", "fresh inputs"),
  KNOBS("workload", "knobs");

  private final String group;
  private final String storedName;

  Promise(String group, String storedName) {
    this.group = group;
    this.storedName = storedName;
  }

  public Contract.Item item(Contract.Basis basis, String text) {
    return new Contract.Item(group, storedName, basis, text);
  }

  public boolean isOf(Contract.Item item) {
    return item.name().equals(storedName);
  }
}
