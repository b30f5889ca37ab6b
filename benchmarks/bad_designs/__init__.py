"""Bad designs of many kinds, and whether the gate, the ranking and the reward tell them from good ones."""
