//! The terms that the panels use, each in one sentence.

pub const RETURN: &str = "An episode's return is the plain sum of its rewards, with no discount.";
pub const Q_STAR: &str =
    "Q* is what an action is truly worth: the expected discounted reward if the best policy follows it.";
pub const GREEDY: &str =
    "The exact expected discounted return, from the start, of always taking the action that the agent now rates best.";
pub const SOFT: &str =
    "The best that an agent can do if it must keep exploring with this ε, which is what on-policy learning aims at.";
pub const SUCCESS: &str = "The exact chance of ending on a goal before the episode is cut, with no exploring. Here even the best policy needs luck.";
pub const V_PI: &str = "What a state is truly worth if the agent goes on with the policy that it follows now.";
