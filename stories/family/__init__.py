"""The family archive: several elders' stories, and what relatives add beside them."""
