"""Random initial values, with a greedy test episode after every few training ones."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": None, "rule": "q-learning", "alpha": 0.6, "gamma": 0.98}


def play(env, Q, rng, training):
    state, _ = env.reset(seed=int(rng.integers(1000)))
    score = 0
    while True:
        action = int(np.argmax(Q[state]))
        if training and rng.random() < 0.15:
            action = int(rng.integers(4))
        new_state, reward, terminated, truncated, _ = env.step(action)
        score += reward
        if training:
            best = 0.0 if terminated else np.max(Q[new_state])
            Q[state, action] += 0.6 * (reward + 0.98 * best - Q[state, action])
        if terminated or truncated:
            return score
        state = new_state


def run(watch):
    rng = np.random.default_rng(5)
    Q = rng.uniform(-1, 1, (48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=60), Q)
    scores = [play(env, Q, rng, False)]
    for _ in range(30):
        for _ in range(5):
            play(env, Q, rng, True)
        scores.append(play(env, Q, rng, False))
    return env
