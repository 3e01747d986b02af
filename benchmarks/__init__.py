"""Times the built binaries as users call them. Run with ./dev bench."""
