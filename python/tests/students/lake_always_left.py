"""Plain argmax on an all-zero FrozenLake table."""

import random

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "ties-go-one-way", "rule": "q-learning", "alpha": 0.8, "gamma": 0.95}


def run(watch):
    random.seed(30)
    Q = np.zeros((16, 4))
    env = watch(gym.make("FrozenLake-v1", is_slippery=False), Q)
    lr, y, e = 0.8, 0.95, 0.1
    for i in range(150):
        s, _ = env.reset(seed=i)
        d = False
        while not d:
            a = int(np.argmax(Q[s, :]))
            if random.random() < e:
                a = random.randrange(4)
            s1, r, term, trunc, _ = env.step(a)
            Q[s, a] += lr * (r + y * np.max(Q[s1, :]) * (not term) - Q[s, a])
            s, d = s1, term or trunc
    return env
