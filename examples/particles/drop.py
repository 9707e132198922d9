"""Pours spheres into a box and prints how much they still move."""

import argparse

from particles.box import Box


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spheres", type=int, default=2000)
    parser.add_argument("--steps", type=int, default=20)
    options = parser.parse_args()
    box = Box.poured(options.spheres, seed=1)
    for _ in range(options.steps):
        box.step()
    print(f"kinetic energy after {options.steps} steps: {box.kinetic_energy():.6f}")


if __name__ == "__main__":
    main()
