"""A SARSA agent that samples a next action inside its update and then forgets it."""

import gymnasium as gym
import numpy as np

EXPECT = {"mistake": "action-redrawn", "rule": "sarsa", "alpha": 0.4, "gamma": 0.99}


class SarsaAgent:
    def __init__(self, nS, nA):
        self.Q = np.zeros((nS, nA))
        self.nA = nA
        self.eps = 0.35
        self.rng = np.random.default_rng(22)

    def get_action(self, state):
        if self.rng.random() < self.eps:
            return int(self.rng.integers(self.nA))
        return int(self.Q[state].argmax())

    def update(self, state, action, reward, next_state, terminal):
        next_q = 0 if terminal else self.Q[next_state, self.get_action(next_state)]
        self.Q[state, action] += 0.4 * (reward + 0.99 * next_q - self.Q[state, action])


def run(watch):
    agent = SarsaAgent(48, 4)
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=120), lambda: agent.Q)
    for episode in range(150):
        state, _ = env.reset(seed=episode)
        while True:
            action = agent.get_action(state)
            next_state, reward, terminated, truncated, _ = env.step(action)
            agent.update(state, action, reward, next_state, terminated)
            state = next_state
            if terminated or truncated:
                break
        agent.eps = max(0.15, agent.eps * 0.99)
    return env
