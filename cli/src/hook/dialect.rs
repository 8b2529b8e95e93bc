//! Who is calling, and how to say more to it than "no".

use serde_json::Value;

use crate::agents::{Agent, Sign};

#[derive(Clone, Copy)]
pub enum Dialect {
    Native(Agent),
    /// The agent runs a hook in another's form, and no reply is sure to be followed.
    Borrowed(Agent),
}

impl Dialect {
    /// The payload outranks `registered`, because some agents also load Claude Code's hooks.
    pub fn of(payload: &Value, registered: Option<Agent>) -> Self {
        let shown = Agent::all().filter_map(|agent| Some((agent.profile().sign_in(payload)?, agent)));
        let implied = registered.and_then(|agent| Some((agent.profile().sign_of_registration()?, agent)));
        match shown.chain(implied).max_by_key(|(sign, _)| *sign) {
            Some((Sign::Imitation, agent)) => Self::Borrowed(agent),
            Some((Sign::Hint | Sign::OwnEvent | Sign::OwnField, agent)) => Self::Native(agent),
            None => Self::Native(registered.unwrap_or(Agent::Claude)),
        }
    }

    pub fn agent(self) -> Agent {
        let (Self::Native(agent) | Self::Borrowed(agent)) = self;
        agent
    }

    pub fn ask(self, payload: &Value, reason: &str) -> Option<Value> {
        let Self::Native(agent) = self else { return None };
        agent.profile().ask(payload, reason)
    }

    pub fn deny(self, payload: &Value, reason: &str) -> Option<Value> {
        let Self::Native(agent) = self else { return None };
        agent.profile().deny(payload, reason)
    }

    pub fn rewrite(self, input: &Value) -> Option<Value> {
        let Self::Native(agent) = self else { return None };
        agent.profile().rewrite(input)
    }
}
