"""The project's packages. Each imports only those before it."""

PACKAGES = ("kg", "models", "pipeline")
