"""Dependency trees, and the noun phrases and relations in them."""
