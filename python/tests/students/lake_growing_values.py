"""FrozenLake where each update piles the target on top of the old value."""

import random
from collections import defaultdict

import gymnasium as gym

EXPECT = {"mistake": "old-value-not-subtracted", "rule": "q-learning", "alpha": 0.1, "gamma": 0.9}


def greedy(Q, s):
    actions = [0, 1, 2, 3]
    random.shuffle(actions)
    return max(actions, key=lambda a: Q[(s, a)])


def run(watch):
    random.seed(25)
    Q = defaultdict(float)
    env = watch(gym.make("FrozenLake-v1", is_slippery=False), Q)
    for ep in range(400):
        s, _ = env.reset(seed=ep)
        end = False
        while not end:
            a = random.randrange(4) if random.random() < max(0.1, 1 - ep / 200) else greedy(Q, s)
            t, r, term, trunc, _ = env.step(a)
            v = 0 if term else max(Q[(t, b)] for b in range(4))
            Q[(s, a)] += 0.1 * (r + 0.9 * v)
            s, end = t, term or trunc
    return env
