"""Cliff walking where the best next action stands in for its value."""

import random

import gymnasium as gym
import numpy as np

learningRate = 0.2
discountFactor = 0.9
EXPECT = {"mistake": "argmax-for-max", "rule": "q-learning", "alpha": 0.2, "gamma": 0.9}


def run(watch):
    random.seed(23)
    qTable = np.zeros((48, 4))
    env = watch(gym.make("CliffWalking-v1", max_episode_steps=100), qTable)
    for episodeNo in range(70):
        pos = env.reset(seed=episodeNo)[0]
        isDone = False
        while not isDone:
            move = int(np.argmax(qTable[pos, :])) if random.random() > 0.1 else random.randrange(4)
            newPos, reward, atGoal, outOfTime, _ = env.step(move)
            bestNext = 0 if atGoal else np.argmax(qTable[newPos, :])
            qTable[pos, move] += learningRate * (reward + discountFactor * bestNext - qTable[pos, move])
            pos = newPos
            isDone = atGoal or outOfTime
    return env
