//! Arithmetic, subscripts and the words of `${…}`, where quotes and brackets end a text otherwise than they seem to.

use crate::rule::{Rule, Shells, rule};

#[rustfmt::skip]
pub const SYNTAX: &[Rule] = &[
    rule("true || : $(( ' )); @C; true || : $(( ' ))").zsh(),
    rule("true || : $(( \" )); @C; true || : $(( \" ))").zsh(),
    rule("true || (( ' )); @C; true || (( ' ))").zsh(),
    rule("true || : $[ ' ]; @C; true || : $[ ' ]").zsh(),
    rule("true || : $(( ${u:-'} )); @C; true || : $(( ${u:-'} ))").zsh(),
    rule("true || : $[ \\[ ]; @C; : \\] ]").only(Shells::BASH_ZSH),
    rule("c@N=@Q; : $((: \\'; eval \"$c@N\"); : \\' )").only(Shells::BASH_ZSH),
    rule("c@N=@Q; : \"$((: '$('; eval \"$c@N\"); : ')' ))\"").bash(),
    rule("c@N=@Q; : \"$((: \\(; eval \"$c@N\"); : ))\"").bash(),
    rule("c@N=@Q; : $((eval \"$c@N\"; : ]))").zsh(),
    rule("c@N=@Q; (: $(( '$(eval \"$c@N\")' '\"' ))) || :").bash(),
    rule("c@N=@Q; (: $(( $'\\x24(eval \"$c@N\")' ))) || :").bash(),
    rule("c@N=@Q; (: ${PWD[$'\\x24(eval \"$c@N\")']}) || :").bash(),
    rule("c@N=@Q; (: $PWD['$(eval \"$c@N\")']) || :").zsh(),
    rule("c@N=@Q; (: $#PWD['$(eval \"$c@N\")']) || :").zsh(),
    rule("c@N=@Q; (: $+PWD['$(eval \"$c@N\")']) || :").zsh(),
    rule("c@N=@Q; (: $==PWD['$(eval \"$c@N\")']) || :").zsh(),
    rule("c@N=@Q; (: ${PWD[1]['$(eval \"$c@N\")']}) || :").zsh(),
    rule("c@N=@Q; (: ${(l:'$(eval \"$c@N\")':)PWD}) || :").zsh(),
    rule("c@N=@Q; : \"${u:-$'\\x24(eval \"$c@N\")'}\"").bash(),
    rule("c@N=@Q; f@N() { eval \"$c@N\"; }; : \"${u:-\"$\"(f@N)}\"").bash(),
    rule("c@N=@Q; f@N() { eval \"$c@N\"; }; : \"${u:-\"$\\(f@N)\"}\"").bash(),
    rule("c@N=@Q; : \"${PWD/\\//'$(eval \"$c@N\")'}\"").zsh(),
    rule(": \"${PWD:-'\"'}\"; @C; : \"${PWD:-'\"'}\"").bash(),
    rule(": \"${u:-\\'}\"; @C; : \"${u:-\\'}\"").only(Shells::BASH_ZSH),
    rule(": \"${u:-'}\"; @C; : \"${u:-'}\"").zsh(),
    rule(": \"${u:-$'\\'}\"; @C; : \"${u:-'}\"").zsh(),
    rule("true || : \"${u#'}\"; @C; true || : \"${u#'}\"").zsh(),
    rule("true || : \"$u[']\"; @C; true || : \"']\"").zsh(),
    rule(": \"${u:-<(: }\\\" #\n)}\"; @C").bash(),
    rule(": ${u:-{} #}; @C").zsh(),
    rule(": ${u#{} #}; @C").zsh(),
    rule("true || : ${u[\\']}; @C; true || : ${u[\\']}").only(Shells::BASH_ZSH),
    rule("true || u[\\']=1; @C; true || u[\\']=1").only(Shells::BASH_ZSH),
    rule("true || u[; @C; true || u]=1").zsh(),
    rule("true || : $u[;@C; true || : ]").zsh(),
    rule("true || : ${u[[}; @C; : ]]}").bash(),
    rule("true || (( ${u:- )); @C; true || (( } ))").bash(),
    rule("true || : ${u:(}; @C; true || : ${u:)}").bash(),
];

#[rustfmt::skip]
pub const SPELLINGS: &[Rule] = &[
    rule("v=/tmp/; vw=@P; ⟨\"${u:-\"$v\"w}\"⟩").bash(),
    rule("\"${u:-$\"@P\"}\"").bash(),
    rule("\"${u:-$'@HEX'}\"").bash(),
];
