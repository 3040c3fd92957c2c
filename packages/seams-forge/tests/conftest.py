from seams_testing.forge_fixtures import forge, hub, lab, quick_reads, shop, start_forge

__all__ = ["forge", "hub", "lab", "quick_reads", "shop", "start_forge"]
