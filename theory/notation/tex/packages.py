"""What LaTeX and its usual packages define, written in TeX, and the names of the packages that are known."""

from functools import cache

from .control import CONTROL
from .defining import DEFINITIONS
from .environments import DISPLAYS, ENVIRONMENTS
from .expansion import Expander, Meaning
from .lexing import lex
from .macros import Macro, document_parameters
from .tokens import tokenise

_DROPPED = {
    "": """protect long outer protected makeatletter makeatother xspace noindent indent centering
        allowdisplaybreaks ignorespaces ignorespacesafterend unskip nobreak leavevmode tiny scriptsize
        footnotesize small normalsize large Large LARGE huge Huge smallskip medskip bigskip hfill hfil vfill
        newpage clearpage cleardoublepage maketitle tableofcontents phantomsection sloppy selectfont boldmath
        unboldmath @empty empty null onecolumn m@th displaylimits nonscript / - @""",
    "o": "pagebreak nopagebreak linebreak nolinebreak displaybreak footnotemark",
    "m": """thanks date index pagestyle thispagestyle bibliographystyle bibliography theoremstyle hypersetup
        keywords url nocite typeout message usetikzlibrary tikzset pgfplotsset graphicspath geometry
        linespread newlength ExecuteOptions lstset setstretch noalign pdfinfo AtEndDocument
        tcbset tnoteref fnref corref inst thanksref
        pushQED sout mathtoolsset setcitestyle""",
    "s m": "vspace",
    "o m": "author affil address email institute affiliation todo marginpar marginnote setlist",
    "s o m": "includegraphics captionsetup",
    "m m": """setlength addtolength settowidth fontsize PassOptionsToPackage markboth colorlet
        PackageWarning PackageInfo PackageWarningNoLine ClassWarning ClassInfo ClassWarningNoLine""",
    "s m m": "DeclareOption",
    "o m m": "rule",
    "m m m": "definecolor addcontentsline crefname Crefname PackageError",
    "m o m": "newcolumntype",
    "m m m m": "DeclareMathSymbol DeclareMathAccent",
    "m m m m m": "DeclareMathAlphabet",
    "m m m m m m m m m": "newtheoremstyle",
}
"""The commands that say nothing, by the arguments that they take."""

_LATEX = r"""
\def\@firstofone#1{#1}\def\@firstoftwo#1#2{#1}\def\@secondoftwo#1#2{#2}\def\@gobble#1{}\def\@gobbletwo#1#2{}
\def\@ifstar#1{\@ifnextchar*{\@firstoftwo{#1}}}\def\currentgrouptype{0}
\def\space{ }\def\z@{0}\def\@ne{1}
\def\@namedef#1{\expandafter\def\csname#1\endcsname}\def\@nameuse#1{\csname#1\endcsname}
\let\csdef\@namedef\let\csuse\@nameuse\def\csgdef#1{\expandafter\gdef\csname#1\endcsname}
\def\docsvlist{\forcsvlist\do}\let\AtBeginDocument\@firstofone\let\AtEndOfPackage\@firstofone
\def\newboolean#1{\expandafter\newif\csname if#1\endcsname}\def\setboolean#1#2{\csname#1#2\endcsname}
\let\provideboolean\newboolean\let\newtoggle\newboolean\let\providetoggle\newboolean\let\newbool\newboolean
\let\settoggle\setboolean\let\setbool\setboolean\def\toggletrue#1{\setboolean{#1}{true}}
\def\togglefalse#1{\setboolean{#1}{false}}\let\booltrue\toggletrue\let\boolfalse\togglefalse
\newcommand\textcolor[3][]{#3}\let\mathcolor\textcolor\let\colorbox\textcolor\def\fcolorbox#1#2#3{#3}
\def\texorpdfstring#1#2{#1}\def\href#1#2{#2}\def\hyperlink#1#2{#2}\def\hypertarget#1#2{#2}
\newcommand\hyperref[2][]{#2}
\NewDocumentCommand\resizebox{s m m m}{\@box{#4}}\NewDocumentCommand\scalebox{m o m}{\@box{#3}}
\def\@box#1{\ifmmode\mbox{#1}\else#1\fi}
\NewDocumentCommand\raisebox{m o o m}{\@box{#4}}\NewDocumentCommand\parbox{o o o m m}{\mbox{#5}}
\NewDocumentCommand\makebox{o o m}{\mbox{#3}}\def\adjustbox#1{\@box}
\newcommand\smash[2][]{#2}\newcommand\smashoperator[2][]{#2}\newcommand\cramped[2][]{#2}
\def\mathchoice#1#2#3#4{#1}\let\mathlarger\@firstofone\let\mathsmaller\@firstofone\let\medmath\@firstofone
\let\lefteqn\@firstofone\let\shoveleft\@firstofone\let\shoveright\@firstofone\let\Aboxed\@firstofone
\let\mathllap\@firstofone\let\mathrlap\@firstofone\let\adjustlimits\relax\let\hl\@firstofone
\newcommand\MoveEqLeft[1][]{&}\def\splitfrac#1#2{#1#2}\let\splitdfrac\splitfrac
\def\delimsize{\middle}\def\mleft{\left}\def\mright{\right}\def\sp{^}\def\sb{_}
\def\IEEEeqnarraymulticol#1#2#3{#3}\def\IEEEnonumber{\nonumber}
\let\hiderel\@firstofone\NewDocumentCommand\condition{s o m}{,\quad\text{#3}}\def\hdots{\dots}
\def\colonequals{\coloneqq}\def\equalscolon{\eqqcolon}\def\operatornamewithlimits{\operatorname*}
\def\Hat{\hat}\def\Bar{\bar}\def\Tilde{\tilde}\def\Vec{\vec}\def\Dot{\dot}\def\Check{\check}
\newcommand\num[2][]{#2}\def\ac#1{\text{#1}}\let\acs\ac\let\acl\ac\let\acp\ac\let\gls\ac\let\glspl\ac
\def\@bare#1{\csdef{#1}{\begin{#1}}\csdef{end#1}{\end{#1}}}
\forcsvlist\@bare{equation,equation*,align,align*,gather,eqnarray,multline,aligned,split,subequations}
\def\eqalign#1{\begin{aligned}#1\end{aligned}}
\def\proofname{Proof}\newcommand\proof[1][Proof]{\par{\bf#1.}}\def\endproof{\qed}
\def\enquote#1{``#1''}\newcommand\added[2][]{#2}\newcommand\deleted[2][]{}\newcommand\replaced[3][]{#2}
\def\newreptheorem#1#2{\newtheorem*{#1*}{#2}%
  \newenvironment{rep#1}[1]{\begin{#1*}[restating \ref{##1}]}{\end{#1*}}}
\def\R{\mathbb{R}}\def\N{\mathbb{N}}\def\Z{\mathbb{Z}}
\def\abs{\@ifstar\@abs\@abs}\def\@abs#1{\left\lvert#1\right\rvert}
\def\norm{\@ifstar\@norm\@norm}\def\@norm#1{\left\lVert#1\right\rVert}
"""

_PHYSICS = r"""
\NewDocumentCommand\qty{t\big t\Big t\bigg t\Bigg}{\@ifnextchar({\@pqty}{\@ifnextchar[{\@bqty}%
  {\@ifnextchar|{\@vqty}{\Bqty}}}}\let\quantity\qty
\NewDocumentCommand\@pqty{r()}{\pqty{#1}}\NewDocumentCommand\@bqty{r[]}{\bqty{#1}}
\NewDocumentCommand\@vqty{r||}{\vqty{#1}}
\DeclarePairedDelimiter\pqty()\DeclarePairedDelimiter\bqty[]\DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty\lvert\rvert\let\abs\vqty\let\absolutevalue\vqty
\DeclarePairedDelimiter\norm\lVert\rVert\DeclarePairedDelimiter\expval\langle\rangle\let\ev\expval
\DeclarePairedDelimiter\bra\langle\rvert\DeclarePairedDelimiter\ket\lvert\rangle
\NewDocumentCommand\braket{s m g}{\left\langle#2,\IfValueTF{#3}{#3}{#2}\right\rangle}
\let\ip\braket\let\innerproduct\braket
\NewDocumentCommand\order{s m}{\mathcal{O}\left(#2\right)}\NewDocumentCommand\eval{s m}{\left.#2\right|}
\NewDocumentCommand\vb{s m}{\mathbf{#2}}\NewDocumentCommand\va{s m}{\vec{#2}}
\NewDocumentCommand\vu{s m}{\hat{\mathbf{#2}}}\def\vdot{\cdot}\def\cross{\times}\def\flatfrac#1#2{{#1}/{#2}}
\def\grad{\nabla}\def\gradient{\nabla}\def\laplacian{\nabla^2}
\def\@power#1{\IfValueT{#1}{^{#1}}}
\NewDocumentCommand\dd{o g}{\,\mathrm{d}\@power{#1}\IfValueT{#2}{#2}}
\def\@derivative#1#2#3#4{\IfValueTF{#4}{\frac{#1\@power{#2}#3}{#1#4\@power{#2}}}%
  {\frac{#1\@power{#2}}{#1#3\@power{#2}}}}
\NewDocumentCommand\dv{s o m g}{\@derivative{\mathrm{d}}{#2}{#3}{#4}}\let\derivative\dv
\NewDocumentCommand\pdv{s o m g g}{\IfValueTF{#5}{\frac{\partial^2#3}{\partial#4\partial#5}}%
  {\@derivative\partial{#2}{#3}{#4}}}
\DeclareMathOperator\tr{tr}\DeclareMathOperator\Tr{Tr}\DeclareMathOperator\rank{rank}
\DeclareMathOperator\erf{erf}\let\trace\tr
\NewDocumentCommand\qq{s m}{\quad\text{#2}\quad}\let\qqtext\qq\def\qc{,\quad}\def\qand{\qq{and}}
\def\qfor{\qq{for}}\def\qif{\qq{if}}\def\qotherwise{\qq{otherwise}}\def\qall{\qq{all}}
"""

_COMMATH = r"""
\DeclarePairedDelimiter\del()\DeclarePairedDelimiter\sbr[]\DeclarePairedDelimiter\cbr\{\}\let\set\cbr
\DeclarePairedDelimiter\abs\lvert\rvert\let\envert\abs\DeclarePairedDelimiter\norm\lVert\rVert\let\enVert\norm
\DeclarePairedDelimiter\intcc[]\DeclarePairedDelimiter\intoo()\DeclarePairedDelimiter\intoc(]
\DeclarePairedDelimiter\intco[)\def\dif{\,\mathrm{d}}
"""

_ALGORITHMIC = r"""
\def\@keyword#1#2{\expandafter\def\csname#1\endcsname{\par#2 }}
\def\@clause#1#2{\expandafter\newcommand\csname#1\endcsname[2][]{\par#2 ##2\par}}
\@for\@x:=State,STATE,Statex,EndFor,ENDFOR,EndIf,ENDIF,EndWhile,ENDWHILE\do{\@keyword\@x{}}
\@keyword{Require}{Input:}\@keyword{REQUIRE}{Input:}\@keyword{Ensure}{Output:}\@keyword{ENSURE}{Output:}
\@keyword{KwIn}{Input:}\@keyword{KwOut}{Output:}\@keyword{Else}{else}\@keyword{ELSE}{else}
\@keyword{Return}{return}\@keyword{RETURN}{return}
\@clause{For}{for}\@clause{FOR}{for}\@clause{ForAll}{for all}
\@clause{FORALL}{for all}\@clause{If}{if}\@clause{IF}{if}\@clause{ElsIf}{else if}\@clause{ELSIF}{else if}
\@clause{While}{while}\@clause{WHILE}{while}\def\Comment#1{}\def\COMMENT#1{}\def\tcp#1{}
"""

PACKAGES = {
    "physics": _PHYSICS,
    "commath": _COMMATH,
    "cases": r"\newenvironment{numcases}[1]{\begin{equation}#1\begin{cases}}{\end{cases}\end{equation}}",
    "braket": r"\DeclarePairedDelimiter\set\{\}\let\Set\set\DeclarePairedDelimiter\braket\langle\rangle",
}
"""The definitions that hold only where their package is loaded."""

_ONE_COUNTER = r"""
\def\@theorem#1#2{\newtheorem{#1}[theorem]{#2}}\@theorem{lemma}{Lemma}\@theorem{proposition}{Proposition}
\@theorem{corollary}{Corollary}\@theorem{definition}{Definition}\@theorem{conjecture}{Conjecture}
"""
CLASSES = {
    "jmlr|colt[0-9]+|alt[0-9]+": _ONE_COUNTER + r"\@theorem{remark}{Remark}",
    "acmart|siamart.*|siamltex.*": _ONE_COUNTER + r"\numberwithin{theorem}{section}",
    "IEEEtran|ieeeconf": r"\def\thesection{\Roman{section}}",
}
"""How some classes number things, by patterns for their names, for when their files are not there."""

_KNOWN = """a4 a4wide abstract academicons accents acro acronym adjustbox ae afterpage algcompatible
    algorithm algorithm2e algorithmic algorithmicx algpseudocode algpseudocodex aliascnt amsbsy amscd
    amsfonts amsmath amsopn amsrefs amssymb amstext amsthm amsxtra anysize apacite appendix array arydshln
    authblk autonum babel backref balance bbding bbm bbold bera bibentry biblatex bigdelim bigints bigstrut
    blindtext blkarray bm bookmark booktabs breakurl breqn calc calrsfs cancel caption cases centernot
    changepage changes charter chngcntr chngpage circuitikz cite cleveref cmap colonequals color colortbl
    comment courier crossreftools csquotes ctable cuted dcolumn diagbox dirtytalk doi dsfont dutchcal eepic
    empheq emptypage enumerate enumitem environ epic epigraph epsf epsfig epstopdf eqparbox esint eso-pic
    esvect etaremune etex etoolbox eucal eufrak eulervm euscript extarrows fancybox fancyhdr fancyvrb fix-cm
    fixltx2e fixme float floatrow flushend fncychap fontawesome fontawesome5 fontenc fontspec footmisc
    footnote forest forloop fourier framed fullpage geometry glossaries graphics graphicx helvet here hhline
    hypcap hyperref IEEEtrantools ifpdf iftex ifthen import inconsolata indentfirst inputenc keyval kpfonts
    kvoptions lastpage latexsym layout letltxmacro lettrine libertine lineno lipsum listings lmodern
    longtable lscape makecell makeidx marginnote marvosym mathabx mathdesign mathdots mathpazo mathptmx
    mathrsfs mathtime mathtools mdframed mdwlist microtype minitoc minted mleftright multibib multicol
    multirow nag nameref natbib nccmath needspace newtxmath newtxtext nicefrac nomencl nowidow nth ntheorem
    orcidlink overpic palatino paralist parskip pdflscape pdfpages pdfsync pgf pgffor pgfplots pgfplotstable
    pict2e pifont placeins psfrag pstricks quotchap ragged2e refcheck relsize rotating scalerel scrextend
    scrhack sectsty setspace shadethm showkeys showlabels sidecap silence siunitx soul srcltx stackengine
    standalone stfloats stmaryrd subcaption subeqnarray subfig subfigure subfiles suffix svg tablefootnote
    tabu tabularx tcolorbox textcase textcomp tgpagella tgtermes theorem thm-restate thmbox thmtools
    threeparttable tikz tikz-cd tikzsymbols times titleps titlesec titletoc titling tocbibind tocloft
    todonotes transparent twoopt txfonts typearea ulem unicode-math units upgreek upquote upref url varioref
    varwidth verbatim version versions vmargin wasysym wrapfig xargs xcolor xfrac xifthen xkeyval xparse
    xpatch xr xspace xstring xurl xy yhmath zref"""
KNOWN_PACKAGES = frozenset(_KNOWN.split()) | PACKAGES.keys()
"""Those that need no file. A copy beside the manuscript is not read."""

_FIXED = """begin end par left right middle label ref eqref cref Cref autoref cite citep citet tag nonumber
    notag item chapter section subsection subsubsection paragraph subparagraph appendix title author
    maketitle footnote thanks caption emph textbf textit em bf it text mbox input include usepackage
    newtheorem qed qedhere abstract document itemize enumerate description figure table algorithm
    tableofcontents bibliography small footnotesize normalsize large Large subequations split aligned cases
    def let newcommand renewcommand else fi relax iffalse iftrue DeclareMathOperator ensuremath
    newreptheorem color"""
FIXED = frozenset(f"\\{name}" for name in [*_FIXED.split(), *DISPLAYS, *(f"{each}*" for each in DISPLAYS)])


@cache
def standard_meanings() -> dict[str, Meaning]:
    """Those that hold before a manuscript defines any."""
    dropped = {
        f"\\{name}": Macro((), document_parameters(tokenise(arguments)))
        for arguments, names in _DROPPED.items()
        for name in names.split()
    }
    expander = Expander({**CONTROL, **DEFINITIONS, **ENVIRONMENTS, **dropped}, _fail, frozenset())
    expander.read(lex(_LATEX + _ALGORITHMIC, "LaTeX", _fail))
    expander.run()
    return expander.meanings


def _fail(token: object, message: str) -> None:
    raise AssertionError(message)
