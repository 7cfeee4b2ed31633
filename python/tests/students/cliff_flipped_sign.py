"""Cliff walking where the next state's value is subtracted instead of added."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "unexplained-update", "rule": None, "alpha": 0.3, "gamma": 0.9}


def td_error(Q, s, a, r, s2, terminal):
    future = 0.0 if terminal else Q[s2].max()
    return r - (0.9 * future + Q[s, a])


def run(watch):
    rng = np.random.default_rng(31)
    Q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=100), Q)
    for trial in range(70):
        s, _ = env.reset(seed=trial)
        alive = True
        while alive:
            a = int(rng.integers(4) if rng.random() < 0.1 else Q[s].argmax())
            s2, r, terminated, truncated, _ = env.step(a)
            Q[s, a] += 0.3 * td_error(Q, s, a, r, s2, terminated)
            s, alive = s2, not (terminated or truncated)
    return env
