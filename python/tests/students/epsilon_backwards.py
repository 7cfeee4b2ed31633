"""Epsilon-greedy with the comparison the wrong way round."""

import random

import gymnasium as gym
import numpy as np

EPSILON = 0.05
EXPECT = {"mistake": "mostly-random", "rule": "q-learning", "alpha": 0.3, "gamma": 0.95}


def select_action(row):
    if random.random() > EPSILON:
        return random.randrange(len(row))
    return int(np.argmax(row))


def run(watch):
    random.seed(28)
    Q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=100), Q)
    for episode in range(80):
        observation, _ = env.reset(seed=episode)
        while True:
            action = select_action(Q[observation])
            following, reward, terminated, truncated, _ = env.step(action)
            estimate = reward + (0.0 if terminated else 0.95 * Q[following].max())
            Q[observation, action] += 0.3 * (estimate - Q[observation, action])
            observation = following
            if terminated or truncated:
                break
    return env
