"""Carries out a whole run: loads the settings, plans the jobs, estimates their cost, runs them and records them."""
