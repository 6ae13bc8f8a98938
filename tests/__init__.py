"""A package, so that `python -m tests.gpu` finds this folder and not an installed one."""
