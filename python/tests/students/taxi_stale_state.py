"""Taxi that never moves on from the first state of a trip."""

import random

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "state-not-advanced", "rule": "q-learning", "alpha": 0.1, "gamma": 0.6}


def run(watch):
    random.seed(21)
    env = gym.make("Taxi-v4")
    q_table = np.zeros([env.observation_space.n, env.action_space.n])
    env = watch(env, q_table)
    alpha, gamma, epsilon = 0.1, 0.6, 0.1
    for i in range(30):
        state, _ = env.reset(seed=i)
        done = False
        while not done:
            action = random.randint(0, 5) if random.uniform(0, 1) < epsilon else int(np.argmax(q_table[state]))
            next_state, reward, terminated, truncated, _ = env.step(action)
            old_value = q_table[state, action]
            next_max = 0 if terminated else np.max(q_table[next_state])
            q_table[state, action] = (1 - alpha) * old_value + alpha * (reward + gamma * next_max)
            done = terminated or truncated
    return env
