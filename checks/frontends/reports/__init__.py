"""Reports that a referee can send, in Markdown or LaTeX."""

from .files import require_writable, write_report

__all__ = ["require_writable", "write_report"]
