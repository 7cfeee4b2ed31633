"""An agent whose per-episode reset also builds a new table."""

import random

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "table-reset", "rule": "q-learning", "alpha": 0.5, "gamma": 0.9}


class Walker:
    def __init__(self):
        self.reset()

    def reset(self):
        self.total = 0
        self.Q = np.zeros((48, 4))

    def episode(self, env, seed):
        self.reset()
        s, _ = env.reset(seed=seed)
        while True:
            a = random.randrange(4) if random.random() < 0.1 else int(self.Q[s].argmax())
            n, r, terminated, truncated, _ = env.step(a)
            self.total += r
            self.Q[s, a] += 0.5 * (r + (0 if terminated else 0.9 * max(self.Q[n])) - self.Q[s, a])
            if terminated or truncated:
                return
            s = n


def run(watch):
    random.seed(26)
    walker = Walker()
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=200), lambda: walker.Q)
    for seed in range(35):
        walker.episode(env, seed)
    return env
