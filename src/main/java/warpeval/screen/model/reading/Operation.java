package warpeval.screen.model.reading;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import warpeval.screen.model.Effort;

/** What library functions and array methods do, by the names that the array libraries share. */
enum Operation {
  NONE(""),
  /** Says something about a value without touching its elements. */
  INSPECT(
      "len isinstance size dim numel ndim type print hasattr getattr callable str repr super slice"
          + " finfo iinfo is_tensor isscalar no_grad format dtype device shape"),
  /** Same elements, same axes. */
  KEEP(
      "array asarray asanyarray ascontiguousarray as_tensor tensor from_numpy copy clone detach"
          + " contiguous to cuda double half type_as view_as squareform"
          + " list tuple float32 float64 stop_gradient atleast_2d deepcopy pad"),
  TILE("expand expand_as broadcast_to repeat tile"),
  /** Same elements, other axes. */
  REARRANGE(
      "transpose permute swapaxes moveaxis squeeze flatten ravel t flip rearrange triu tril"
          + " stack vstack hstack dstack column_stack cat concat concatenate split chunk unbind"
          + " reversed iter diag diagonal fftshift ifftshift"),
  ELEMENTWISE(
      "sqrt rsqrt clip clamp clamp_ clamp_min clamp_max where masked_fill masked_fill_ nan_to_num"
          + " fill_diagonal fill_diagonal_ logical_and logical_or logical_not sign neg real conj"
          + " reciprocal mod remainder round rint isfinite isnan relu leaky_relu gelu silu elu"
          + " dropout cumsum cumprod deg2rad radians angle select piecewise"),
  NONLINEAR(
      "exp expm1 log log2 log10 log1p sin cos tan tanh sigmoid softplus arctan2 atan2 arccos acos"
          + " arcsin asin arctan atan sinh cosh arcsinh arccosh arctanh sinc erf erfc cbrt"
          + " logaddexp gammaln lgamma expit polyval"),
  TRUNCATE("floor ceil trunc int long astype int32 int64 floor_divide"),
  ABSOLUTE("abs absolute fabs"),
  SQUARE("square"),
  POWER("pow power"),
  ADD("add add_"),
  SUBTRACT("sub subtract sub_"),
  MULTIPLY("mul multiply mul_"),
  DIVIDE("div divide true_divide div_"),
  EXTREMUM("maximum minimum fmax fmin"),
  COMPARE("less less_equal greater greater_equal lt le gt ge"),
  EQUAL("array_equal equal allclose"),
  RESHAPE("reshape view"),
  NEW_AXIS("unsqueeze unsqueeze_ expand_dims"),
  OUTER("outer"),
  ALLOCATE(
      "zeros ones empty full zeros_like ones_like empty_like full_like new_zeros new_ones"
          + " new_empty new_full eye arange linspace hann_window hanning"),
  GRID("meshgrid indices"),
  SUM(
      "sum nansum fsum mean nanmean prod std var nanstd nanvar trapz trapezoid logsumexp reduce_sum"
          + " reduce_mean average"),
  TEST("any all count_nonzero"),
  LEAST("min amin nanmin argmin nanargmin topk top_k reduce_min"),
  GREATEST("max amax nanmax argmax reduce_max"),
  RANK("median nanmedian percentile quantile kthvalue"),
  SORT("sort sorted argsort lexsort argpartition partition nsmallest unique"),
  FIND("nonzero argwhere flatnonzero"),
  SEARCH("searchsorted digitize bucketize histogram histogram2d histogramdd isin in1d"),
  NORM("norm vector_norm"),
  HYPOT("hypot"),
  DISTANCE("dist euclidean sqeuclidean"),
  DISTANCE_MATRIX(
      "cdist pdist distance_matrix pairwise_distances euclidean_distances haversine_distances"
          + " distance_array self_distance_array box_iou"),
  DOT("dot vdot inner einsum"),
  MATMUL("matmul mm bmm mv addmm baddbmm tensordot linear multi_dot kron spmm"),
  CROSS("cross"),
  FACTOR("svd eig eigh eigvalsh eigvals qr cholesky inv pinv lstsq solve det expm"),
  DENSE(
      "fft ifft rfft irfft fft2 ifft2 rfft2 irfft2 fftn ifftn rfftn irfftn stft istft dct softmax"
          + " log_softmax layer_norm batch_norm group_norm normalize scaled_dot_product_attention"
          + " cross_entropy mse_loss"),
  CONVOLVE(
      "conv1d conv2d conv3d conv_transpose2d conv_general_dilated convolve convolve2d correlate"
          + " correlate2d fftconvolve avg_pool2d avg_pool3d gaussian_filter uniform_filter"),
  DILATE(
      "max_pool1d max_pool2d max_pool3d maximum_filter minimum_filter binary_dilation"
          + " binary_erosion grey_dilation grey_erosion"),
  WINDOWS("unfold sliding_window_view as_strided view_as_windows extract_patches"),
  WINDOW_CALLBACK("generic_filter"),
  ROLL("roll"),
  DIFFERENCING("gradient diff laplace"),
  RESAMPLE("interp map_coordinates affine_transform rotate grid_sample"),
  GATHER("index_select gather take take_along_axis"),
  SCATTER(
      "scatter scatter_ scatter_add scatter_add_ scatter_sum scatter_mean scatter_max"
          + " scatter_reduce scatter_reduce_ index_add index_add_ index_put_ segment_sum"
          + " segment_max segment_csr segment_coo unsorted_segment_sum bincount at reduceat"),
  VMAP("vmap"),
  WRAP("partial jit njit tqdm checkpoint"),
  HOST_READ("item tolist cpu numpy asnumpy device_get block_until_ready"),
  NUMBER("float bool"),
  TREE(
      "KDTree cKDTree BallTree NearestNeighbors STRtree KDTreeFlann Octree PeriodicKDTree"
          + " NeighborSearch"),
  TREE_QUERY(
      "query_ball_point query_ball_tree query_pairs query_radius radius_neighbors"
          + " radius_neighbors_graph sparse_distance_matrix count_neighbors capped_distance"
          + " search_radius_vector_3d search_knn_vector_3d search_hybrid_vector_3d"),
  /** A spatial query only when its receiver is an index. */
  QUERY("query kneighbors intersection intersection_v nearest within search search_all query_bulk"),
  /** A mesh query only where a mesh is at hand. */
  GEOMETRY_QUERY(
      "contains_points closest_point signed_distance compute_distance compute_occupancy"),
  MESH_QUERY(
      "intersects_location intersects_id intersects_first intersects_any on_surface cast_rays"
          + " ray_cast ray_trace multi_ray_trace compute_closest_points compute_signed_distance"
          + " point_mesh_squared_distance winding_number fast_winding_number find_closest_cell"
          + " select_enclosed_points compute_implicit_distance"),
  SINGLE_MESH_QUERY("FindClosestPoint IntersectWithLine"),
  LABELLING(
      "label connected_components connectedComponents connectedComponentsWithStats flood"
          + " flood_fill floodFill watershed binary_fill_holes binary_propagation reconstruction"
          + " breadth_first_order"),
  SOLVE(
      "minimize minimize_scalar least_squares curve_fit leastsq fsolve brentq newton root bisect"
          + " root_scalar solve_ivp odeint quad nnls linprog linear_sum_assignment"),
  APPEND("append extend appendleft setdefault"),
  POP("pop popleft"),
  HEAP("heappop heappush heapreplace heappushpop"),
  RANDOM(
      "random rand randn randint normal uniform gauss standard_normal choice exponential"
          + " expovariate default_rng"),
  TRAIN("backward zero_grad"),
  FILE(
      "open read readline readlines write writelines writerow recv send sleep strip rstrip"
          + " startswith loadtxt savetxt imread imwrite savefig plot");

  private final String names;

  Operation(String names) {
    this.names = names;
  }

  /**
   * What sort of step it is on arrays. Null if it computes nothing, or is spelled as an operator.
   */
  Effort.@Nullable Step step() {
    return switch (this) {
      case ELEMENTWISE,
          NONLINEAR,
          ABSOLUTE,
          SQUARE,
          EXTREMUM,
          OUTER,
          SUM,
          TEST,
          LEAST,
          GREATEST,
          RANK,
          SORT,
          FIND,
          SEARCH,
          NORM,
          HYPOT,
          DISTANCE,
          DISTANCE_MATRIX,
          CROSS,
          DILATE,
          WINDOWS,
          ROLL,
          DIFFERENCING,
          RESAMPLE,
          GATHER,
          SCATTER ->
          Effort.Step.ARRAY;
      case FACTOR -> Effort.Step.FACTOR;
      case DENSE, CONVOLVE -> Effort.Step.TRANSFORM;
      default -> null;
    };
  }

  static Map<String, Operation> byName() {
    Map<String, Operation> operations = new HashMap<>();
    for (Operation operation : values()) {
      for (String name : operation.names.split(" ", -1)) {
        operations.put(name, operation);
      }
    }
    // What is called may have no name, as in layers[i](x).
    operations.remove("");
    return operations;
  }
}
