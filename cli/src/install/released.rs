//! What earlier releases installed. It still guards, so `doctor` must tell it from a file that someone has edited.

use super::registration::Target;
use crate::state;

/// The start of the SHA-256 of our part: of the shim, and of each agent's registration in a project and for the user.
const PARTS: &str = "\
    03ea64286f9c400cbde1aba8a574a897 051a9191a4cf0408091de37e696c12c3 19dbf1b96a1bdf5e35f6e96e9251cbed \
    1ce2fcf487d7d8ffdf5cc72dba6d9a90 40f587595bd715d307b86c92c7de9681 4f1ae73a92d208c6955bbc2abe740a67 \
    5280cc14e3e1ec9f0f851b528a2040b9 5802ea59bcd2e34789cf79f3b1e08d48 6555a5452a6595555630a5e37a421f21 \
    856118f3d412582a8e1aae993549b95d a8965cd51c0fe0259a912eec6ac64ba3 b970a0d43a45302885e67873230f583b \
    c22b8b2c4e308241e2baee207b1eb29a f594be403321ef6e2b05b861bbe76f7e fdb6048c910e4d1dd685b7fbfc6ff0ef";

pub fn is_from_an_earlier_release(target: &Target) -> bool {
    target.our_part().map(state::digest).is_some_and(|digest| PARTS.split(' ').any(|start| digest.starts_with(start)))
}
