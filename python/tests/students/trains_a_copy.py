"""A training function that works on a converted copy of the table it is given."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "table-never-changes", "rule": "q-learning", "alpha": 0.5, "gamma": 0.95}


def train(env, table, episodes, rng):
    table = table.astype(np.float64)
    for k in range(episodes):
        s, _ = env.reset(seed=k)
        terminated = truncated = False
        while not terminated and not truncated:
            a = int(table[s].argmax() if rng.random() > 0.1 else rng.integers(4))
            s_new, r, terminated, truncated, _ = env.step(a)
            target = r if terminated else r + 0.95 * table[s_new].max()
            table[s, a] += 0.5 * (target - table[s, a])
            s = s_new


def run(watch):
    Q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1"), Q)
    train(env, Q, 100, np.random.default_rng(27))
    return env
