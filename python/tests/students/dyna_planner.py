"""Dyna-Q with five planning updates for each real step."""

import random

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": None, "alpha": 0.5, "gamma": 0.95}


class Dyna:
    def __init__(self):
        self.Q = np.zeros((48, 4))
        self.model = {}
        self.rnd = random.Random(15)

    def choose(self, s):
        return self.rnd.randrange(4) if self.rnd.random() < 0.1 else int(self.Q[s].argmax())

    def backup(self, s, a, r, s2, terminal):
        self.Q[s, a] += 0.5 * (r + (0 if terminal else 0.95 * self.Q[s2].max()) - self.Q[s, a])

    def observe(self, s, a, *outcome):
        self.backup(s, a, *outcome)
        self.model[s, a] = outcome
        for key in self.rnd.choices(list(self.model), k=5):
            self.backup(*key, *self.model[key])


def run(watch):
    agent = Dyna()
    env = watch(gym.make("CliffWalking-v1"), lambda: agent.Q)
    for ep in range(70):
        s, _ = env.reset(seed=ep)
        done = False
        while not done:
            a = agent.choose(s)
            s2, r, terminated, truncated, _ = env.step(a)
            agent.observe(s, a, r, s2, terminated)
            s, done = s2, terminated or truncated
    return env
