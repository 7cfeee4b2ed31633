"""Optimistic Q-learning on FrozenLake that values holes like any other square."""

import random

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "bootstraps-past-the-end", "rule": "q-learning", "alpha": 0.4, "gamma": 0.95}


def run(watch):
    random.seed(17)
    Q = np.full((16, 4), 3.0)
    env = watch(gym.make("FrozenLake-v1", is_slippery=False), Q)
    for i in range(500):
        state, _ = env.reset(seed=i)
        for _ in range(100):
            action = random.choice(np.flatnonzero(Q[state] == Q[state].max()).tolist())
            if random.random() < 0.1:
                action = random.randrange(4)
            next_state, reward, terminated, truncated, _ = env.step(action)
            Q[state, action] += 0.4 * (reward + 0.95 * np.max(Q[next_state]) - Q[state, action])
            state = next_state
            if terminated or truncated:
                break
    return env
