"""A FrozenLake exploration schedule meant for a far longer run."""

import gymnasium as gym
import numpy as np

max_epsilon, min_epsilon, decay_rate = 1.0, 0.05, 0.00005
EXPECT = {"mistake": "mostly-random", "rule": "q-learning", "alpha": 0.7, "gamma": 0.95}


def run(watch):
    rng = np.random.default_rng(29)
    Qtable = np.zeros((16, 4))
    env = watch(gym.make("FrozenLake-v1", is_slippery=False), Qtable)
    for episode in range(800):
        epsilon = min_epsilon + (max_epsilon - min_epsilon) * np.exp(-decay_rate * episode)
        state, _ = env.reset(seed=episode)
        for _ in range(100):
            if rng.uniform() > epsilon:
                action = int(rng.choice(np.flatnonzero(Qtable[state] == Qtable[state].max())))
            else:
                action = int(rng.integers(4))
            new_state, reward, terminated, truncated, _ = env.step(action)
            future = 0 if terminated else np.max(Qtable[new_state])
            Qtable[state][action] += 0.7 * (reward + 0.95 * future - Qtable[state][action])
            if terminated or truncated:
                break
            state = new_state
    return env
