package warpeval.screen.model.reading;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import warpeval.screen.model.Trait;

/** What names suggest, word by word. It remembers each answer, and serves one thread. */
final class Vocabulary {
  /** A name's subjects and roles, and the library operation that goes by it. */
  record Meaning(long traits, Operation operation) {}

  private static final Map<String, Operation> OPERATIONS = Operation.byName();
  private static final Map<String, Long> WORDS = new HashMap<>();

  static {
    define(
        Trait.SPATIAL,
        "pos position point pts pt xyz xy coord coordinate vertex vertices vert centre center"
            + " centroid particle atom cloud pcd keypoint kpt location lat lon latitude longitude"
            + " agent bodies sphere circle boid site");
    define(
        Trait.FEATURE,
        "desc descriptor embedding embed emb feat feature logit codebook latent token hidden attn"
            + " attention vocab color colour palette");
    define(Trait.FACE, "triangle tri face facet barycentric");
    define(Trait.RAY, "ray origins");
    define(Trait.BOX | Trait.SPATIAL, "box boxes bbox bboxes aabb rect");
    define(Trait.GRAPH, "edge adj adjacency graph frontier sender receiver indptr rowptr");
    define(Trait.GRAPH | Trait.NEIGHBOUR, "neighbor neighbour nbr neigh neighborlist nlist");
    define(Trait.IMAGE, "image img pixel voxel volume raster");
    define(Trait.RADIUS, "radius radii cutoff rcut rc rmax");
    define(Trait.MESH, "mesh meshes surface");
    define(Trait.INDEX, "idx idxs index indices indexes ind row col src dst sender receiver");
    define(Trait.TREE, "tree kdtree rtree octree quadtree balltree bvh kdt sindex");
    define(
        Trait.FEW,
        "dim ndim dimension axes axis shape level layer block stage channel scale kwarg arg"
            + " param module head pbc key");
    define(Trait.CAPACITY, "capacity overflow occupancy");
    define(Trait.WINDOW, "window win patch footprint kernel selem");
    define(Trait.LABEL, "label component cluster region parent root visited seen");
    define(Trait.MEASURE, "dist distance sqdist haversine euclidean");
    define(Trait.OVERLAP, "iou overlap intersect collide collision");
    define(Trait.CONVERGENCE, "converged convergence eps tol tolerance residual rtol atol");
    define(Trait.STEPS, "step nstep iter niter maxiter iteration epoch sweep hop timestep nt");
    define(Trait.COUNT, "n num length count");
    define(Trait.CUDA, "cuda gpu");

    define(Trait.CELL, "cell bin bucket voxel grid");
  }

  private final Map<String, Meaning> meanings = new HashMap<>(1 << 14);

  private final boolean heedsWords;

  /** Without heed to words, a name says only which library operation goes by it. */
  Vocabulary(boolean heedsWords) {
    this.heedsWords = heedsWords;
  }

  private static void define(long traits, String words) {
    for (String word : words.split(" ", -1)) {
      long known = WORDS.getOrDefault(word, 0L) | traits;
      WORDS.put(word, known);
      WORDS.put(word.concat("s"), known);
    }
  }

  Meaning of(String name) {
    Meaning meaning = meanings.get(name);
    if (meaning == null) {
      meaning =
          new Meaning(
              heedsWords ? traitsOf(name) : 0, OPERATIONS.getOrDefault(name, Operation.NONE));
      meanings.put(name, meaning);
    }
    return meaning;
  }

  /** Splits at underscores, digits, dots and the humps of camel case. */
  private static long traitsOf(String name) {
    long traits = 0;
    int start = 0;
    for (int i = 0; i <= name.length(); i++) {
      char c = i < name.length() ? name.charAt(i) : '_';
      boolean letter = Character.isLetter(c);
      if (!letter || (i > start && c <= 'Z' && name.charAt(i - 1) >= 'a')) {
        if (i > start) {
          traits |= WORDS.getOrDefault(name.substring(start, i).toLowerCase(Locale.ROOT), 0L);
        }
        start = letter ? i : i + 1;
      }
    }
    if ((traits & Trait.LABEL) != 0 && name.contains("cent")) {
      // The centre of a cluster lies in whatever space the samples do.
      traits &= ~Trait.SPATIAL;
    }
    if ((traits & Trait.FEW) != 0) {
      // The index of a layer or an axis is one number.
      traits &= ~Trait.INDEX;
    }
    // A position embedding is no position, nor is a face embedding a face of a mesh.
    return (traits & Trait.FEATURE) == 0 ? traits : traits & ~(Trait.SPATIAL | Trait.FACE);
  }
}
