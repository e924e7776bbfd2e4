"""Invented grades by people and by a judge, and how often the reviewed score's interval holds the people's mean."""

import numpy as np
from scipy.special import ndtr

from legal_assets.scoring.ppi import corrected_mean

# Each turns an answer's quantile into a person's grade.
PEOPLE = {
    "pass or fail, half right": lambda u: 1.0 * (u > 0.5),
    "pass or fail, 80% right": lambda u: 1.0 * (u > 0.2),
    "pass or fail, 95% right": lambda u: 1.0 * (u > 0.05),
    "quarters": lambda u: np.floor(5 * u) / 4,
    "skewed": lambda u: 1 - (1 - u) ** 4,
    "high, with rare zeros": lambda u: np.where(u < 0.07, 0, 0.8 + 0.2 * u),
}
JUDGES = {
    "close": lambda human, random: np.clip(human + random.normal(0, 0.05, human.shape), 0, 1),
    "rarely wholly wrong": lambda human, random: np.where(random.random(human.shape) < 0.05, 1 - human, human),
    "generous": lambda human, random: np.where(random.random(human.shape) < 0.3, 1.0, human),
    "random": lambda human, random: random.random(human.shape),
}


def coverage(people, judge, reviews, answers, clusters=None, draws=400):
    """With `clusters`, they hold a third of the variance. Returns the share of hits, and the mean width."""
    random, grade = np.random.default_rng(reviews), PEOPLE[people]
    truth = grade((np.arange(10_000) + 0.5) / 10_000).mean()
    quality, names = random.normal(size=(draws, answers)), None
    if clusters:
        names = random.permutation(answers) % clusters
        quality = (2 / 3) ** 0.5 * quality + (1 / 3) ** 0.5 * random.normal(size=(draws, clusters))[:, names]
    human = grade(ndtr(quality))
    found = np.array(
        [
            corrected_mean(its[:reviews], judged[:reviews], judged[reviews:], names)
            for its, judged in zip(human, JUDGES[judge](human, random), strict=True)
        ]
    )
    low, high = np.clip(found[:, 1:], 0, 1).T
    return float(np.mean((low <= truth) & (truth <= high))), float(np.mean(high - low))
