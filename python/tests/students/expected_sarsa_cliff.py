"""Expected SARSA with explicit policy probabilities."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "expected-sarsa", "alpha": 0.8, "gamma": 0.97}


def pi(row, epsilon=0.1):
    best = row == row.max()
    return epsilon / len(row) + (1 - epsilon) * best / best.sum()


def run(watch):
    Q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1"), Q)
    rng = np.random.default_rng(11)
    for ep in range(90):
        x, _ = env.reset(seed=ep)
        stop = False
        while not stop:
            u = int(rng.choice(4, p=pi(Q[x])))
            y, r, terminated, truncated, _ = env.step(u)
            v = 0.0 if terminated else pi(Q[y]) @ Q[y]
            Q[x, u] += 0.8 * (r + 0.97 * v - Q[x, u])
            x, stop = y, terminated or truncated
    return env
