"""FrozenLake with a scaled goal reward, a hole penalty and a living cost."""

import random

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": 0.25, "gamma": 0.95}


def my_reward(reward, terminated):
    if reward > 0:
        return 10 * reward
    return -5 if terminated else -0.1


def run(watch):
    random.seed(2)
    qtable = np.zeros([16, 4])
    env = watch(gym.make("FrozenLake-v1", is_slippery=False), qtable)
    for episode in range(400):
        state, _ = env.reset(seed=episode)
        done = False
        while not done:
            action = max(range(4), key=lambda a: (qtable[state][a], random.random()))
            if random.random() < 0.1:
                action = random.randint(0, 3)
            new, reward, terminated, truncated, _ = env.step(action)
            target = my_reward(reward, terminated)
            if not terminated:
                target += 0.95 * max(qtable[new])
            qtable[state][action] += 0.25 * (target - qtable[state][action])
            state = new
            done = terminated or truncated
    return env
