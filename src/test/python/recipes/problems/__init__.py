"""One module per recipe, whose `problem(seed)` gives random inputs and options."""
