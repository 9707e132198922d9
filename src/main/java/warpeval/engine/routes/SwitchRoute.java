package warpeval.engine.routes;

import java.util.Locale;
import java.util.regex.Pattern;

/** The routes without Warp that need no recipe, since they only switch something on. */
public enum SwitchRoute {
  TORCH_COMPILE("today's code under torch.compile", "torch", "torch\\.(compile|jit)"),
  JAX_JIT("today's code under jax.jit", "jax", "\\b(filter_)?p?jit\\b"),
  NUMBA("today's code under numba.njit", "numba", "\\b(n?jit|(gu)?vectorize)\\b"),
  THREADS("today's code with its parallelism switched on", "", "(?!)");

  private final String title;
  private final String requires;
  private final String applied;

  SwitchRoute(String title, String requires, String applied) {
    this.title = title;
    this.requires = requires;
    this.applied = applied;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }

  public String requires() {
    return requires;
  }

  /** Whether this line of a definition is a decorator that already does what the route would. */
  public boolean appliedBy(String line) {
    return line.strip().startsWith("@") && Pattern.compile(applied).matcher(line).find();
  }
}
