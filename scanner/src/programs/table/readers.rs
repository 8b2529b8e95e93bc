//! Programs that read files and print.

use crate::programs::Row;
use crate::programs::row::Output::{Line, Lines, Unknown, Verbatim};
use crate::programs::row::Role::*;
use crate::programs::row::{filter, row};
use crate::text::FRESH;

const fn digest(names: &'static str, examples: &'static str) -> Row {
    filter(names, examples).prints(Line(FRESH))
}

#[rustfmt::skip]
pub const ROWS: &[Row] = &[
    filter("nl", "nl -ba -w 2 notes.txt").also("-b= -d= -f= -h= -i= -l= -n= -s= -v= -w="),
    filter("sort gsort", "sort -k 1 -o build/out notes.txt").prints(Lines)
        .options(&[("-o= --output=", Write), ("--compress-program=", Script), ("--files0-from=", ReadListed),
            ("--random-source=", Use)])
        .also("-k= -t= -S= -T= --key= --field-separator= --buffer-size= --temporary-directory= --parallel="),
    filter("uniq guniq", "uniq -f 1 notes.txt build/out").operands(&[Read, Write]).prints(Lines)
        .also("-f= -s= -w= --skip-fields= --skip-chars= --check-chars="),
    filter("diff colordiff zdiff bzdiff xzdiff", "diff -u notes.txt data.csv")
        .options(&[("-r --recursive", Recursive), ("-q --brief", Summarise), ("--from-file= --to-file=", Read)])
        .also("-C= -U= -F= -I= -x= -X= -S= -W= -L= --exclude= --label="),
    digest("md5sum md5 md5sum.textutils", "md5sum notes.txt"),
    digest("sha256sum sha1sum sha224sum sha384sum sha512sum b2sum", "sha256sum notes.txt"),
    digest("shasum", "shasum -a 256 notes.txt").also("-a="),
    digest("cksum sum", "cksum notes.txt"),
    filter("comm", "comm -12 data.csv data.csv"),
    filter("tac gtac", "tac notes.txt").prints(Lines).also("-s= --separator="),
    filter("column", "column -t -s , data.csv").also("-c= -s= -o= -N="),
    filter("od", "od -A n -t x1 notes.txt").also("-A= -j= -N= -t= -S="),
    filter("less most", "less notes.txt").prints(Verbatim).options(&[("-o= -O= --log-file= --LOG-FILE=", Write)])
        .also("-p= -x= -n="),
    filter("join", "join -t , data.csv data.csv").also("-a= -e= -j= -o= -t= -v= -1= -2="),
    filter("fold", "fold -w 1 notes.txt").also("-w= --width="),
    row("du", "du -s src").also("-d= -B= -t="),
    row("tree", "tree -o build/out src").options(&[("-o=", Write)]).also("-L= -P= -I= -H= -T="),
    filter("hexdump hd", "hexdump -C notes.txt").also("-e= -f= -n= -s="),
    filter("strings", "strings -n 1 notes.txt").also("-n= -t= -e="),
    filter("base32 basenc", "base32 -w 0 notes.txt").also("-w= --wrap="),
    filter("yq", "yq -i .a=2 build/settings.json").takes_secrets().operands(&[Text, Read])
        .options(&[("-i --inplace --in-place", InPlace)]).also("-o= -p= -I="),
    digest("cmp zcmp bzcmp xzcmp", "cmp notes.txt data.csv").also("-i= -n="),
    filter("bat batcat", "bat -l py src/main.py").prints(Verbatim)
        .also("-l= -r= -H= --language= --line-range= --style= --theme="),
    filter("pr", "pr -h title notes.txt").also("-h= -l= -o= -w= -W="),
    filter("fmt", "fmt -w 9 notes.txt").also("-w= -p= -g="),
    filter("expand", "expand -t 2 notes.txt").also("-t= --tabs="),
    filter("unexpand", "unexpand -t 2 notes.txt").also("-t= --tabs="),
    filter("shuf gshuf", "shuf -n 1 -o build/out notes.txt").options(&[("-o= --output=", Write)])
        .also("-n= -i= --head-count= --random-source="),
    filter("colcrt ul piconv", "colcrt notes.txt").also("-t= -f= -T= --terminal= --from= --to="),
    filter("podchecker pod2usage splain", "podchecker notes.txt").options(&[("-output= --output=", Write)]),
    filter("pod2man pod2text", "pod2text notes.txt build/out").operands(&[Read, Write])
        .also("--center= --date= --errors= --name= --release= --section= --quotes= --width= --indent= --margin="),
    filter("json_pp ts", "json_pp < build/settings.json").operands(&[Text]).also("-f= -t= -json_opt="),
    filter("combine parcat zipdetails ptardiff", "combine notes.txt and data.csv"),
    filter("ptargrep", "ptargrep -l a notes.txt").operands(&[Text, Read]),
    filter("streamzip", "streamzip -zipfile build/out < notes.txt").operands(&[Text])
        .options(&[("-zipfile= --zipfile=", Write)]).also("-member-name= -method="),
    filter("xsubpp", "xsubpp -output build/out notes.txt")
        .options(&[("-output= --output=", Write), ("-typemap= --typemap=", Use)]).also("-s= -csuffix="),
    row("libnetcfg", "libnetcfg -h").options(&[("-o=", Log), ("-i=", Use)]),
    row("perlbug perlthanks", "perlbug -h").options(&[("-F=", Log), ("-f= -p=", Use)])
        .also("-a= -s= -b= -r= -e= -c= -o= -n= -T="),
    row("zipcloak", "zipcloak -h").operands(&[Edit]).options(&[("-O= --output-file=", Log)]).also("-b= --temp-path="),
    row("filan procan", "filan -o build/out -f notes.txt").options(&[("-o=", Log)]).also("-f= -i= -n= -T="),
    filter("utmpdump", "utmpdump -o build/out notes.txt").options(&[("-o= --output=", Write)]),
    digest("isutf8 encguess zipinfo lzmainfo", "isutf8 notes.txt").also("-s="),
    filter("tsort", "tsort notes.txt"),
    filter("look", "look a notes.txt").operands(&[Text, Read]),
    filter("colrm col", "col -b < notes.txt").operands(&[Text]),
    filter("sdiff", "sdiff -o build/out data.csv data.csv").options(&[("-o= --output=", Write)]).also("-w= -I="),
    filter("diff3", "diff3 notes.txt data.csv notes.txt").also("-L="),
    filter("iconv", "iconv -f utf8 -t ascii -o build/out notes.txt").options(&[("-o= --output=", Write)])
        .also("-f= -t= --from-code= --to-code="),
    filter("envsubst", "envsubst < notes.txt").operands(&[Text]),
    filter("pv", "pv notes.txt").prints(Verbatim).options(&[("-o= --output=", Write)]).also("-s= -L= -N="),
    filter("xmllint", "xmllint --output build/out notes.txt").options(&[("-o= --output=", Write)])
        .also("--xpath= --schema="),
    filter("uuencode", "uuencode notes.txt n").last(Text),
    filter("bc dc", "bc -l < /dev/null"),
    filter("numfmt", "numfmt --to=si 1000").operands(&[Text]),
    filter("runiq", "runiq notes.txt").prints(Lines).also("-f= --filter="),
    filter("objdump readelf nm", "nm notes.txt").also("-j= -M= -m= -b="),
    row("fselect", "fselect name from src").prints(Unknown),
    row("locate plocate mdfind", "locate main.py"),
    row("lsattr getfacl getfattr namei pathchk mountpoint findmnt", "namei src/main.py"),
];
