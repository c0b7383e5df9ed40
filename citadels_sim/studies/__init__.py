"""A study is a file of several runs with their prose and findings. It is played and reported as one."""
