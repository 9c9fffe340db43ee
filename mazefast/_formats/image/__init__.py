"""Pictures and occupancy maps."""
