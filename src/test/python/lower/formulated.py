"""A seam whose other formulations can be run, on any of Warp's devices."""

import copy
import functools
from unittest import mock

from lower.differential import Seam, import_text


class Formulated(Seam):
    device = "cpu"

    def __init__(self, folder, function, *args, root=None, earlier=()):
        super().__init__(folder, function, *args, root=root, earlier=earlier)
        calls = [functools.partial(copy.deepcopy, self.named(each)) for each in (*earlier, args)]
        self.lowered = self.lowered.across(calls, self.module)

    def load(self, back_end, text):
        # A fault of the route itself must not pass for a declined call.
        catching = "except (Unproven, ArithmeticError, LookupError, ValueError):"
        route = import_text(self.folder, text.replace("except Exception:", catching), "route")

        def serve(call):
            """Warp would say what it loads, among what the function prints."""
            with mock.patch.object(route.wp.config, "log_level", route.wp.LOG_WARNING):
                return route.serve(call, self.module, self.device)

        return serve
