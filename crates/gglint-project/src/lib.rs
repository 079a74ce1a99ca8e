//! Configuration, discovery, loading and caching: the one way into the linter.
