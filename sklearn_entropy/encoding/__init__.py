"""Containers of text in, one encoded batch out. Later stages see only codes."""
