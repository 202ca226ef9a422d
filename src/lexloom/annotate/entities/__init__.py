"""Named entities: by a model, by rules and from lists."""
