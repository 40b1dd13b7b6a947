"""The subcommands of ``lemmata``. Each imports what is heavy only when it runs."""
