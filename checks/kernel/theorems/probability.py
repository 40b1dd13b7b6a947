"""Conditioning and independence."""
