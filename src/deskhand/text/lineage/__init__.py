"""Text with an identity that lasts from version to version. docs/lineage.md explains the design."""
