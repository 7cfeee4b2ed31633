"""A short time limit on the cliff, with one done flag for both kinds of stop."""

import gymnasium as gym
import numpy as np

config = {"lr": 0.5, "discount": 0.99, "eps": 0.1, "episodes": 300}
EXPECT = {"mistake": "cut-treated-as-end", "rule": "q-learning", "alpha": 0.5, "gamma": 0.99}


def run(watch):
    np.random.seed(19)
    q = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=22), q)
    for e in range(config["episodes"]):
        obs, _ = env.reset(seed=e)
        done = False
        while not done:
            act = np.random.randint(4) if np.random.rand() < config["eps"] else int(q[obs].argmax())
            obs_, rew, terminated, truncated, _ = env.step(act)
            done = terminated or truncated
            y = rew + config["discount"] * (1 - done) * q[obs_].max()
            q[obs, act] += config["lr"] * (y - q[obs, act])
            obs = obs_
    return env
