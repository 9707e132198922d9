"""The steps of `doctor --trial`, which run only the tool's own code. See references/install.md."""
