"""Background work: RQ jobs and the sweeper."""
