"""SARSA in a home-made windy gridworld with the old four-value step."""

import random

import numpy as np
from gymnasium.spaces import Discrete

EXPECT = {"mistake": None, "rule": "sarsa", "alpha": 0.5, "gamma": 1.0}


class Windy:
    observation_space = Discrete(70)
    action_space = Discrete(4)
    wind = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)

    def reset(self):
        self.y, self.x, self.t = 3, 0, 0
        return 30

    def step(self, a):
        dy, dx = [(-1, 0), (0, 1), (1, 0), (0, -1)][a]
        self.y = min(6, max(0, self.y + dy - self.wind[self.x]))
        self.x = min(9, max(0, self.x + dx))
        self.t += 1
        s = self.y * 10 + self.x
        late = self.t >= 200 and s != 37
        return s, -1, s == 37 or late, {"TimeLimit.truncated": late}


def run(watch):
    rnd = random.Random(6)
    Q = np.zeros((70, 4))
    env = watch(Windy(), Q)

    def pick(s):
        return rnd.randrange(4) if rnd.random() < 0.1 else int(Q[s].argmax())

    for _ in range(170):
        S, done = env.reset(), False
        A = pick(S)
        while not done:
            S_, R, done, info = env.step(A)
            A_ = pick(S_)
            really_over = done and not info["TimeLimit.truncated"]
            Q[S, A] += 0.5 * (R + (0 if really_over else Q[S_, A_]) - Q[S, A])
            S, A = S_, A_
    return env
