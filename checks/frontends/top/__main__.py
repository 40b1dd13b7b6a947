"""``python -m lemmata``."""

from lemmata.checks.frontends.cli import main  # pyright: ignore[reportMissingImports]

if __name__ == "__main__":
    main(prog_name="lemmata")
