"""Folders of notes: their index, and the pages that Bethink keeps in them."""
