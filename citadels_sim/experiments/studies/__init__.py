"""Study files: several runs with their prose and findings, played and reported as one."""
