"""Taxi, choosing and maximising over only the actions the mask allows."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": 0.7, "gamma": 0.95}


def run(watch):
    env = gym.make("Taxi-v4")
    q_values = np.zeros((500, 6))
    env = watch(env, q_values)
    rng = np.random.default_rng(3)
    for trip in range(40):
        obs, info = env.reset(seed=trip % 4)
        finished = False
        while not finished:
            legal = np.flatnonzero(info["action_mask"])
            if rng.random() >= 0.1:
                legal = legal[q_values[obs, legal] == q_values[obs, legal].max()]
            action = int(legal[rng.integers(len(legal))])
            obs2, reward, terminated, truncated, info = env.step(action)
            ahead = 0 if terminated else q_values[obs2, info["action_mask"] == 1].max()
            q_values[obs, action] += 0.7 * (reward + 0.95 * ahead - q_values[obs, action])
            obs, finished = obs2, terminated or truncated
    return env
