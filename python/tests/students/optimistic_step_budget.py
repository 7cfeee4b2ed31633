"""Optimistic values on slippery ice, in one flat loop with alpha decaying each step."""

import gymnasium as gym
import numpy as np

TOTAL = 7000
EXPECT = {"mistake": None, "rule": "q-learning", "alpha": None, "gamma": 0.95}


def run(watch):
    table = np.ones((16, 4))
    env = watch(gym.make("FrozenLake-v1"), table)
    gen = np.random.default_rng(8)
    obs, _ = env.reset(seed=8)
    for t in range(TOTAL):
        act = int(gen.choice(np.flatnonzero(table[obs] == table[obs].max())))
        nxt, rew, terminated, truncated, _ = env.step(act)
        target = rew if terminated else rew + 0.95 * table[nxt].max()
        table[obs, act] += (0.4 - 0.35 * t / TOTAL) * (target - table[obs, act])
        obs = env.reset()[0] if terminated or truncated else nxt
    return env
