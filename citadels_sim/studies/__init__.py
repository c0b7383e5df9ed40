"""Studies, which are files of several runs with prose and findings. Each is played and reported as a whole."""
