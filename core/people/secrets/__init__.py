"""Passwords, codes and keys: found in what is stored, kept from models, and shown by code."""
