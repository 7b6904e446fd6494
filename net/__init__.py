"""Networking and storage: everything that lets several processes play one game in lockstep.

This package is internal. Other programs should not rely on its names.
"""
