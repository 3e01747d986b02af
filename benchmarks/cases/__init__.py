"""A case is a module here with a one-line docstring and a function run(bench: Bench)."""
