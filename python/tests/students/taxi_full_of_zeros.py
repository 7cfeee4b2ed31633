"""Taxi with a table made by np.full and a whole-number fill value."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "integer-table", "rule": "q-learning", "alpha": 0.6, "gamma": 0.9}


def run(watch):
    rng = np.random.default_rng(24)
    Q = np.full((500, 6), 0)
    taxi = watch(gym.make("Taxi-v4"), Q)
    for ride in range(30):
        s, _ = taxi.reset(seed=ride)
        for _ in range(200):
            noisy = Q[s] + 0.01 * rng.random(6)  # noise breaks ties
            a = int(rng.integers(6) if rng.random() < 0.1 else noisy.argmax())
            s1, r, delivered, late, _ = taxi.step(a)
            Q[s, a] = Q[s, a] + 0.6 * (r + 0.9 * Q[s1].max() * (not delivered) - Q[s, a])
            s = s1
            if delivered or late:
                break
    return taxi
