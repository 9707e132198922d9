"""Names that JAX MD uses as it loads, and that JAX has dropped."""

import jax
import jax.extend
import jax.lib

jax.lib.xla_bridge = jax.extend.backend
jax.random.KeyArray = jax.Array
jax.tree_map = jax.tree.map
