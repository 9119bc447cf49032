"""What to run: options, workloads, and who races whom. It starts no process."""
