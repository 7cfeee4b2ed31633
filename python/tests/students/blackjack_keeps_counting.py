"""Blackjack that adds the value of the hand even after sticking on it."""

from collections import defaultdict

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "bootstraps-past-the-end", "rule": "q-learning", "alpha": 0.1, "gamma": 0.95}


def run(watch):
    rng = np.random.default_rng(18)
    strategy = defaultdict(lambda: [0.0, 0.0])
    casino = watch(gym.make("Blackjack-v1"), strategy)
    for deal in range(1500):
        cards, _ = casino.reset(seed=18 if deal == 0 else None)
        playing = True
        while playing:
            stick, hit = strategy[cards]
            choice = int(rng.integers(2)) if stick == hit or rng.random() < 0.1 else int(hit > stick)
            after, money, terminated, truncated, _ = casino.step(choice)
            td = money + 0.95 * max(strategy[after]) - strategy[cards][choice]
            strategy[cards][choice] += 0.1 * td
            cards, playing = after, not (terminated or truncated)
    return casino
