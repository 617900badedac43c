"""Work on the data as a whole: export, import, rebuild, backup, restore and erasure."""
