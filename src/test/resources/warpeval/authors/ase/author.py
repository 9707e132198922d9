"""A scripted author: it reads the switch from the brief, and routes LennardJones.calculate."""

import os
import re
import shutil
import sys
from pathlib import Path

ANCHOR = "        if self.nl is None or 'numbers' in system_changes:\n"
ROUTE = """\
        cell = self.atoms.cell
        if (os.environ.get('{}') == '{}' and not smooth and self.atoms.pbc.all()
                and cell.orthorhombic and cell.lengths().min() > 2 * rc):
            from ase.calculators.{} import atom_terms

            energies, forces, stresses = atom_terms(
                self.atoms.positions, cell.lengths(), sigma, epsilon, rc)
            stresses = full_3x3_to_voigt_6_stress(stresses) / cell.volume
            self.results.update(
                energy=energies.sum(), free_energy=energies.sum(), energies=energies,
                forces=forces, stress=stresses.sum(axis=0), stresses=stresses)
            return

"""

switch = re.search(r'get\("(\w+)"\) == "([\w-]+)"', sys.stdin.read())
module = "lj_kernel" if os.environ["WARP_EVAL_KIND"] == "warp" else "lj_dense"
shutil.copy(Path(__file__).with_name(f"{module}.py"), "ase/calculators")
seam = Path("ase/calculators/lj.py")
source = seam.read_text().replace("import numpy", "import os\n\nimport numpy", 1)
seam.write_text(source.replace(ANCHOR, ROUTE.format(*switch.groups(), module) + ANCHOR))
