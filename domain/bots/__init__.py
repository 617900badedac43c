"""What all bots share. Each game's heuristics are in that game's folder."""
