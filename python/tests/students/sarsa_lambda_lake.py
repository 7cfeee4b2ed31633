"""SARSA(lambda) with replacing traces on FrozenLake."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": None, "alpha": 0.2, "gamma": 0.95}


def egreedy(row, eps, rng):
    options = np.arange(4) if rng.random() < eps else np.where(row == row.max())[0]
    return int(options[rng.integers(options.size)])


def run(watch, alpha=0.2, gamma=0.95, lam=0.8):
    rng = np.random.default_rng(14)
    W = np.zeros((16, 4))
    env = watch(gym.make("FrozenLake-v1", is_slippery=False), W)
    for ep in range(450):
        z = np.zeros_like(W)
        s, _ = env.reset(seed=ep)
        a = egreedy(W[s], 0.1, rng)
        while True:
            ns, r, term, trunc, _ = env.step(a)
            na = egreedy(W[ns], 0.1, rng)
            delta = r + gamma * W[ns, na] * (1 - term) - W[s, a]
            z[s, a] = 1
            W += alpha * delta * z
            z *= gamma * lam
            if term or trunc:
                break
            s, a = ns, na
    return env
