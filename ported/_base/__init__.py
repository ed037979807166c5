"""Errors, checks, arithmetic, compiling, threads and progress: what every layer uses."""
