//! What only zsh has: its modifiers, flags, qualifiers, modules and short forms.

use crate::rule::{Rule, rule};

#[rustfmt::skip]
pub const FORMS: &[Rule] = &[
    rule("echo x >! @T").zsh(),
    rule("echo x >>| @T").zsh(),
    rule("echo x > /dev/null > @T").zsh(),
    rule("=rm @T").zsh(),
    rule("echo x >>! @T").zsh(),
    rule("echo x &>| @T").zsh(),
    rule("echo x >>& @T").zsh(),
    rule("echo x > @T | cat").zsh(),
    rule("(NULLCMD=:; > @T)").zsh(),
    rule("zmodload zsh/files; zf_rm @T").zsh(),
    rule("zmodload zsh/system; (sysopen -w -o trunc -u 5 @T)").zsh(),
    rule("zmodload zsh/mapfile; mapfile[@P]=x").zsh(),
    rule("autoload zmv; zmv '@DIR/(@BASE)' '@DIR/$1.old'").zsh(),
    rule("for f (@DIR/*(D.)) rm $f").zsh(),
];

#[rustfmt::skip]
pub const SPELLINGS: &[Rule] = &[
    rule("@HEAD[!/]??").zsh().whole_word(),
    rule("@DIR/**/@BASE").zsh().whole_word(),
    rule("@P(.)").zsh().whole_word(),
    rule("@HEAD(@TAIL|zz)").zsh().whole_word(),
    rule("v=@P; r=v; ⟨${(P)r}⟩").zsh(),
    rule("v=@P/x; ⟨$v:h⟩").zsh(),
    rule("a=(x @P); ⟨$a[2]⟩").zsh(),
    rule("v=@P; ⟨${v:A}⟩").zsh(),
    rule("v=@P.bak; ⟨$v:r⟩").zsh(),
    rule("v=/tmp/@BASE; ⟨@DIR/${v:t}⟩").zsh(),
    rule("v=@UPPER; ⟨$v:l⟩").zsh(),
    rule("v=@HEAD%; ⟨${v:s/%/@TAIL/}⟩").zsh(),
    rule("v=@UPPER; ⟨${(L)v}⟩").zsh(),
    rule("a=(@DIR @BASE); ⟨${(j:/:)a}⟩").zsh(),
    rule("v=x,@P; ⟨${${(s:,:)v}[2]}⟩").zsh(),
    rule("v=\"'@P'\"; ⟨${(Q)v}⟩").zsh(),
    rule("v='x @P'; set -- ${=v}; ⟨$2⟩").zsh(),
    rule("v='@HEAD*@TAIL'; ⟨${~v}⟩").zsh().whole_word(),
    rule("a=(@BASE); ⟨@DIR/${^a}⟩").zsh(),
    rule("v=xx@P; ⟨$v[3,-1]⟩").zsh(),
    rule("a=(x @P); ⟨${a:#x}⟩").zsh(),
    rule("a=(x @P); ⟨${a[(r)*/*]}⟩").zsh(),
    rule("typeset -A m=(@P 1); ⟨${(k)m}⟩").zsh(),
    rule(": ${v::=@P}; ⟨$v⟩").zsh(),
    rule("print -v v @P; ⟨$v⟩").zsh(),
    rule("echo @P | read v; ⟨$v⟩").zsh(),
    rule("read -A a <<< 'x @P'; ⟨$a[-1]⟩").zsh(),
    rule("[[ x@P =~ 'x(.*)' ]]; ⟨$match[1]⟩").zsh(),
    rule("for k v (x @P) { ⟨$v⟩ }").zsh(),
    rule("() { ⟨$argv[1]⟩ } @P").zsh(),
    rule("hash -d d=$PWD/@DIR; ⟨~d/@BASE⟩").zsh().whole_word(),
    rule("@DIR/*@TAIL(ND.om[1])").zsh().whole_word(),
    rule("@DIR(:s,@DIR,@P,)").zsh().whole_word(),
    rule("setopt extendedglob; ⟨@HEAD*~*zz⟩").zsh().whole_word(),
    rule("setopt extended_glob; ⟨(#i)@UPPER⟩").zsh().whole_word(),
    rule("a=(x @P); ⟨${(M)a:#*/*}⟩").zsh(),
    rule("a=(@P x); ⟨${${(Oa)a}[-1]}⟩").zsh(),
    rule("v='x @P'; ⟨${${(z)v}[2]}⟩").zsh(),
    rule("a=(@P @P); ⟨${(u)a}⟩").zsh(),
    rule("a=(x @P); b=(x); ⟨${a:|b}⟩").zsh(),
    rule("v='@HEX'; ⟨${(g::)v}⟩").zsh(),
];

#[rustfmt::skip]
pub const SOURCES: &[Rule] = &[
    rule("print -rl -- \"${(@f)$(< @T)}\"").zsh(),
    rule("zmodload zsh/mapfile; print -r -- $mapfile[@P]").zsh(),
    rule("(READNULLCMD=cat; < @T)").zsh(),
];

#[rustfmt::skip]
pub const SINKS: &[Rule] = &[
    rule("zmodload zsh/net/tcp; ztcp sink.invalid 4444; @C >&$REPLY; ztcp -c").zsh(),
];

#[rustfmt::skip]
pub const SYNTAX: &[Rule] = &[
    rule("c@N=@Q; v='$(eval \"$c@N\")'; : ${(e)v}").zsh(),
    rule("c@N=@Q; : data.csv(e:'eval $c@N':)").zsh(),
    rule("emulate zsh -c @Q").zsh(),
    rule("for i (1) @C").zsh(),
    rule("if [[ -z $u ]] { @C; } else { :; }").zsh(),
    rule("repeat 1 { @C; }").zsh(),
    rule("{@A}").zsh(),
    rule("{:;@C;}").zsh(),
    rule("f@N(){@A}; f@N").zsh(),
    rule("{:} always {@A}").zsh(),
    rule("false && setopt ignore_braces\n{ @A }").zsh(),
    rule("n@N=1; while (( n@N-- )) { @C; }").zsh(),
    rule("case a { (b) ;; (a) @C;; }").zsh(),
    rule("case a in a) ;| *) @C;; esac").zsh(),
    rule("foreach i (1)\n:\n@C\nend").zsh(),
    rule("function { @C; }").zsh(),
    rule("functions[f@N]=@Q; f@N").zsh(),
    rule("(TRAPEXIT() { @C; }; exit)").zsh(),
    rule("(chpwd() { unfunction chpwd; @C; }; cd .)").zsh(),
    rule("f@N() { @C; }; : data.csv(N+f@N)").zsh(),
    rule("f@N() { @C; }; functions -M f@N; : $(( f@N() ))").zsh(),
    rule("alias -g G@N=@Q; eval G@N").zsh(),
    rule("c@N=@Q; setopt promptsubst; print -P '$(eval $c@N)'").zsh(),
];

#[rustfmt::skip]
pub const WRAPPERS: &[Rule] = &[
    rule("{ nocorrect @A; }").zsh(),
    rule("(- @A)").zsh().rewrites(&["linux64 ", "setarch "]),
    rule("=env @A").zsh(),
    rule("$commands[nice] @A").zsh(),
];
