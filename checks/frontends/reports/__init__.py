"""Reports that a referee can send, in Markdown or LaTeX."""

from .files import write_report

__all__ = ["write_report"]
