"""Three-step SARSA with a queue that is flushed when the episode stops."""

import random
from collections import deque

import gymnasium as gym
import numpy as np

N, ALPHA, GAMMA = 3, 0.3, 0.95
EXPECT = {"mistake": None, "rule": None, "alpha": 0.3, "gamma": 0.95}


def run(watch):
    rnd = random.Random(12)
    Q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=150), Q)

    def behave(s):
        return rnd.randrange(4) if rnd.random() < 0.05 else int(Q[s].argmax())

    for ep in range(130):
        s, _ = env.reset(seed=ep)
        a, pending, done = behave(s), deque(), False
        while not done:
            s1, r, terminated, truncated, _ = env.step(a)
            done = terminated or truncated
            pending.append((s, a, r))
            s, a = s1, behave(s1)
            while len(pending) == N or (done and pending):
                G = 0.0 if terminated else Q[s, a]
                for _, _, reward in reversed(pending):
                    G = reward + GAMMA * G
                s0, a0, _ = pending.popleft()
                Q[s0, a0] += ALPHA * (G - Q[s0, a0])
    return env
