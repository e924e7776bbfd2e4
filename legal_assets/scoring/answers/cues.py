"""The words that show what a reply does with a label. Each cue lists English, Chinese, German and French in turn."""

import re

from legal_assets.core.regexes import lazy_regex
from legal_assets.scoring.answers import stems
from legal_assets.scoring.answers.text import AFTER_ECHO

# The repeats are bounded, so that a reply which loops on one letter is read in linear time.
_OPENERS = (
    r"(?:[\s:=,'\"‘“„«(\[\]【】「《<>{$_#⟦→–—-]|选项|第|法条|l'"
    r"|\b(?:option|choice|letter|label|statement|(?-i:a)|an|the|die|der|das|buchstabe|aussage"
    r"|la|le|lettre|proposition)\b){0,16}+"
)
_CLOSERS = r"(?:[ '\"”“»)\]】」》}$_⟧]|选项|项|条|案件){0,8}"


def _anywhere(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


def _before(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(patterns)}){_OPENERS}$", re.IGNORECASE)


def _after(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"{_CLOSERS}(?:{'|'.join(patterns)})", re.IGNORECASE)


_ADVERB = (
    r"(?:,? (?:therefore|thus|then|now|however|though|also|still|indeed|all|both|alle|toutes"
    r"|(?!(?:near|approximate|rough|superficial|part|partial|hard|scarce)ly)\w+ly"
    r"|most likely|daher|somit|also"
    r"|folglich|demnach|deshalb|damit|leider|me"
    r"|dagegen|hingegen|jedoch|aber|doch|eher|so|plutôt|toutefois|cependant|en revanche|hier|wohl|auch|ebenfalls"
    r"|eindeutig|allein|nur|donc|alors|ainsi|bien|aussi|\w+ment),?){0,2}"
)
_IS = (
    rf"{_ADVERB} ?\b(?:is|are|was|seems?|appears?|remains|(?:would|must|should) be|ist|sind|wäre|est|sont"
    rf"|serait|semble|scheint)\b{_ADVERB}"
)
_RIGHT = r"(?:correct|right|true|accurate|valid|richtig|korrekt|zutreffend|wahr|juste|vrai|exact|bon(?:ne)?)e?[sn]?\b"
_WRONG = (
    r"(?:wrong|incorrect|false|untrue|inaccurate|erroneous|mistaken|falsch|unrichtig|unzutreffend|faux|fausse|inexact"
    rf"|erroné|(?:not|nicht|pas) {_RIGHT})e?[sn]?\b"
)
_ZH_SUBJECT = r"(?:中?的?(?:说法|表述|描述|观点|内容|判断))?[均都也则才是为]*"
_ZH_WRONG = r"(?:(?:存在|有)?错误?|不太?正确|不太?对|不太?准确|不能?成立|有误|不符合?)"
_THING = r"(?:answer|option|choice|statement|one|letter|label|antwort|aussage|réponse|affirmation|proposition)[sn]?"
_THEREFORE = (
    r"\b(?:so(?! (?:that|far|long|is|does))|thus|therefore|hence|consequently|accordingly|overall|in (?:conclusion"
    r"|summary|short)|leaves|leaving)\b"
    r"|因此|所以|综上(?:所述)?|故(?!意)|可见|总之|即"
    r"|\b(?:also(?= (?:ist|lautet|[A-Z]\b)|,? ?$)|daher|somit|folglich|deshalb|demnach|bleibt|donc|ainsi"
    r"|par conséquent|il reste)\b"
)

# The question.
ASKS_FOR_FALSE = _anywhere(
    rf"\b(?:is|are|ist|sind|est|sont)\b(?: [^?]{{0,60}})? {_WRONG} ?(?:$|[,:(]|(?:about|regarding|under|as|in|with)\b)",
    rf"\b{_WRONG} {_THING}|{_THING} {_WRONG}|least accurate|n'est pas {_RIGHT}",
    rf"\b{_RIGHT}(?: (?:of|about|regarding|for|statements)\b[^,?]{{0,60}})?,? (?:except|außer|sauf)",
    rf"{_ZH_WRONG}的?(?:[是为有]|一项|选项|说法|表述|$)|不符合|trifft (?:\w+ )?nicht zu|stimmt nicht",
)
ASKS_FOR_EXCEPTION = _anywhere(
    r"\b(?:which|what|who)\b[^,]*(?:\b(?:not|cannot)\b|n't)|\bexcept\b",
    r"哪[^,]*不(?:属于|是|能|应|得|构成|具有|可)|不(?:属于|是|能|应|得|构成|具有|可)[^,]*的[是有]|不包括",
    r"\b(?:welche|was|wer)[^,]*\b(?:nicht|kein\w*)\b|\b(?:l[ae])?quel[^,]*\bpas\b",
)

# Before a label.
DECLARES = _before(
    rf"\b(?:answers?|(?-i:Ans|ANS)(?=[:.])\.?|solution|antwort(?:en)?|lösung|ergebnis"
    r"|réponses?(?: (?:correcte|exacte|finale|juste))?)"
    rf"(?:[^.\n]{{0,60}}? (?:is|are|be|was|remains|ist|sind|lautet|wäre|est|sont|serait))?{_ADVERB}(?: to)?",
    rf"\b(?:correct|right|best|final|my|most \w+|closest|richtige|beste|meine|bonne|bon|mon) (?:{_THING}|wahl"
    rf"|choix)(?:{_IS})?",
    rf"\b(?:correct|right|proper|best|most (?:appropriate|accurate|suitable|fitting|likely)) \w+{_IS}|\bit (?:has to"
    r"|must|should) be",
    rf"\b(?:I|we)(?:'d|'ll|'m| am| would| will| must)?{_ADVERB}(?: going to| have to)? (?:choose|chose|pick|select"
    r"|go(?:ing)? (?:with|for)|say|opt for|lean(?:ing)? towards?|settle on)",
    r"(?:\bno(?:t|thing)?|n't) (?:\w+ ){0,3}(?:other|better)(?: \w+)? than",
    r"\b(?:verdict|conclusion|decision|classification|label|prediction|choice|selection|response)\"? ?:",
    rf"\b(?:(?:selected|chosen) {_THING}|bottom line|(?<=tl;)dr) ?:",
    r"(?:(?<!没有)(?<!没有正确)答案|回答|结论|正确的?选项|(?<![问解])答)(?:应该?|应当|就|仍然?)?(?:[是为选有]|包括"
    r"|改为)?"
    r"|(?<![不可供])选[择出]?|我更?倾向于?",
    r"(?:正确|符合题意|最[合恰]\w)的(?:说法|表述|一项|选项)?[是为有]",
    rf"\b(?:(?:wähle|nehme)(?: ich)?|entscheide (?:ich )?mich{_ADVERB} für|(?:richtig|korrekt|zutreffend) (?:ist|sind"
    rf"|wäre)|wahl fällt auf|tippe auf|tendiere(?: ich)?{_ADVERB} zu){_ADVERB}",
    r"\b(?:je (?:choisis|retiens|choisirais|dirais|penche(?:rais)? pour)|j'opte(?:rais)? pour"
    r"|(?:option|choix) correcte? est|je réponds|il s'agit d(?:e|onc de)|choix se porte sur"
    rf"|il (?:faut|convient de) (?:choisir|retenir)){_ADVERB}",
)
NAMES_THE_FALSE = _before(
    rf"\b(?:{_WRONG} {_THING}|{_THING} {_WRONG})(?:{_IS})?|{_THING} that is {_WRONG} is|\b{_WRONG} (?:ist"
    rf"|sind){_ADVERB}",
    rf"\b{_RIGHT},? (?:except(?: for)?|a(?:part|side) from|other than|außer|bis auf|sauf|à part)|\bnot {_RIGHT}:",
    r"\b(?:error|mistake|fehler|erreur) (?:is|lies|liegt|steckt|est|se trouve) (?:in|bei|dans)",
    rf"{_ZH_WRONG}的?(?:答案|选项|说法|表述|一项)?[是为有]|错误的?(?:答案|选项)",
)
NAMES_THE_TRUE = _before(rf"\b{_RIGHT} (?:statements?|aussagen?)(?:{_IS})?|\b{_RIGHT} sind|正确的(?:说法|表述)[是为有]")
_IT_IS = (
    r",? ?(?:it(?:'s| is| must be| should be)|I meant?|make that|es ist|c'est|应该?[是为]|[是为]|us with|nur|only)?"
)
CONCLUDES = _before(
    rf"(?:{_THEREFORE}){_IT_IS}",
    r"\b(?:(?:that|this|which) (?:means|makes it|gives(?: us)?)|we arrive at)|^(?:so|thus|therefore"
    r"|hence)\b[^—–]{1,120}[—–]",
    r"(?<=[a-zß-ü一-鿿]{2}) ?(?:[→⇒]|[-=]>)",
)
PREDICATES = _before(
    r"属于|[是为]|构成|适用|\b(?:is|it's|ist|est)",
    rf"\b(?:ist jedoch|es passt|handelt (?:es )?sich um|c'est bien|points? to|spricht(?: aber)?{_ADVERB} für)",
    r"\b(?:is|it's) (?:definitely|clearly|certainly)|\bpas [^,]{1,40},? mais",
    # "Only D describes a confinement."
    r"(?<!not )\bonly|(?<!nicht )\bnur(?: antwort)?|\bseule?(?: la réponse)?|只有",
)
# The verb stands on both sides of the label: "makes B the better answer", "trifft C zu", "würde C wählen".
_MAKES = _before(r"(?<!not )(?<!n't )(?<!ould )(?<!might )\b(?:makes?|making|renders?|rendering)")
_TRIFFT = _before(rf"\b(?:trifft|stimmt){_ADVERB}(?: antwort)?")
# "Everything except C is true."
FRAMES_EXCEPTION = ((_before(r"\b(?:except|außer|sauf)(?: for)?"), _after(rf"{_IS} {_RIGHT}")),)
FRAMES_DECLARATION = (
    (_MAKES, _after(r"the (?:correct|right|best|better) (?:answer|choice|option)\b|the answer\b")),
    (
        _before(rf"\b(?:ich (?:würde|werde)|würde ich|muss man|man muss)(?: mich)?{_ADVERB}(?: für)?(?: antwort)?"),
        _after(r"(?:wählen|nehmen|ankreuzen|entscheiden)\b"),
    ),
)
FRAMES_RIGHT = (
    (_MAKES, _after(rf"{_RIGHT}(?=[.,;]|$)")),
    (_TRIFFT, _after(r"zu(?=[.,;]|$)")),
    (_before(rf"\bist{_ADVERB}(?: antwort)?"), _after(rf"{_RIGHT}(?=[.,;]|$)")),
)
FRAMES_WRONG = (
    (_MAKES, _after(rf"{_WRONG}(?=[.,;]|$)")),
    (_TRIFFT, _after(r"nicht\b")),
    (_before(rf"\bist{_ADVERB}(?: antwort)?"), _after(rf"{_WRONG}(?=[.,;]|$)")),
)
FRAMES_EXCLUSION = ((_before(rf"\bscheide[tn]{_ADVERB}(?: antwort)?"), _after(r"aus\b")),)
# "It is six years from the breach", "not theft but robbery of the bag".
PRESENTS = _before(
    r"^(?:it(?:'s| is)|es (?:ist|sind)|c'est)",
    r"\bnot [^,]{1,40},? but|\bsondern|\bpas [^,]{1,40},? mais|而是|,而?应[当该]?[以按]",
)
DENIES = _before(
    r"(?:\b(?:(?<!than )not|never|neither|nor|cannot|rather than|instead of|rul(?:e|es|ing) out|eliminat\w+|exclud\w+"
    r"|unlike)|n't)"
    r"(?: (?:be|choose|pick|select))?",
    r"不(?:可能|应该?|能|会)?(?:是|选择?|属于|构成|适用|为)|[并而绝]非|排除",
    r"\b(?:nicht|weder|noch|(?:an)?statt|keine?|non(?= )|pas(?: de)?|ni|plutôt que|exclu\w*|écart\w+|élimin\w+)"
    r"(?: (?:antwort|(?:la )?réponse))?",
)
# "B is wrong, and so is D."
REPEATS_VERDICT = _before(r"\b(?:so|as) (?:is|are|do|does)|\bebenso(?: wie)?|\bde même que")
STARTS_CLAUSE = _before(r"^|[\n;。.?!]|<eoa>")
STARTS_LINE = _before(r"\n")
STARTS_REPLY = _before("^", AFTER_ECHO)

# After a label.
IS_DECLARED = _after(
    rf"{_IS} (?:the|my|die|la|le) (?:(?!{_WRONG}|usual|common|tempting|second|next|worst|weakest|least)\w+ ){{0,2}}"
    r"(?:answer|choice|option|pick|antwort|lösung|wahl|réponse|choix)s?\b",
    rf"{_IS} the odd one out|it is(?=[.!]|$)",
    r",?[是为](?:本题的?)?(?:正确|最佳)的?(?:答案|选项)|当选|作为答案|符合题意",
)
IS_RIGHT = _after(
    rf"{_IS} (?:the |die |la )?(?:{_RIGHT}|best\b|most (?:appropriate|accurate|suitable|fitting|likely|plausible"
    rf"|apt)\b|stronger|better\b|plus (?:{_RIGHT}|appropriée|pertinente)|an? {_RIGHT} (?:statement|description))"
    rf"|(?:fits|applies(?! to (?!th))|holds?(?! \w)|correctly|accurately|best \w+s)\b|in betracht"
    rf"|passt am besten|trifft{_ADVERB} zu|stimmt\b(?![\w ]* nicht)|für {_RIGHT}|convient",
    rf"(?:wins|prevails|l'emporte)(?=[.,;]|$)|{_IS} spot on|matches (?:the|these) facts|qui est {_RIGHT}",
    rf"{_ZH_SUBJECT}(?:正确|对的|成立|最?符合|最[合恰准]|没有错)",
)
IS_WRONG = _after(
    rf"{_IS} (?:the |an? |die |la )?{_WRONG}|(?:isn't|is not|n'est pas) (?:an? )?{_RIGHT}",
    rf"(?:trifft|stimmt){_ADVERB} nicht|(?:\w+ )?für {_WRONG}|is the {_THING} (?:that|which)(?: is|'s) {_WRONG}",
    rf"qui est {_WRONG}",
    r"(?:mis(?:state|read|applie|describe)s|ignores|overlooks|overstates|confuses|contradicts|makes no)\b",
    rf"{_ZH_SUBJECT}{_ZH_WRONG}|与\w{{0,6}}(?:规定|法律?)不符",
)
IS_EXCLUDED = _after(
    rf"{_IS} (?:too|tempting|close|irrelevant|unlikely|a (?:distractor|trap)|ruled out|excluded|out|exclue?"
    r"|à écarter|à exclure|écartée?|(?:an? )?(?:poor|weak|bad)|misleading"
    r"|inapplicable|inappropriate|unsupported|implausible"
    r"|abwegig|verfehlt|ausgeschlossen|irreführend|hors sujet|un piège)\b",
    r"(?:doit|peut) être (?:écart|exclu|élimin|rejet)|verkennt|(?:überzeugt|greift|genügt) nicht",
    r"与(?:\w{1,4}无关|题\w不符)",
    r"fails|can be (?:ruled out|eliminated|excluded)|(?:is not|isn't) the (?:\w+ )?answer",
    r"[均都也]?(?:不当?选|不符合题意|可以?排除|应?排除|不是正确)|scheide[tn]|entfällt",
)
IS_NEGATED = _after(
    rf"{_IS} (?:not(?! (?:just|only|merely))|no|never|nicht|kein\w*)\b|(?:isn|aren|doesn|don|can|won)'t|(?:do|does"
    rf"|would|need|has) not?\b"
    r"|cannot",
    r"[均都也并]?不(?:属于|是|能|应|得|构成|具有)|(?:passt|gehört|kommt|muss) nicht|n(?:e \w+|'\w+) pas",
)
ENDS_CLAUSE = _after(r"$|[\n.。,;!<(]|(?:because|since|weil|denn|car|parce)\b")
ENDS_LINE = _after(r"[.。!]? *(?:$|\n|<)")
HEADS_TEXT = _after(r"$|[\n.。,;:!<、(–—-]|(?<=[)\]]) |(?:because|since|weil|denn|car|parce)\b")
# "A would be right only if", "A is correct for a commercial lease".
IS_QUALIFIED = _after(
    r"[^.,;\n]{0,30} (?:only )?(?:if|unless|wenn|si)\b|[^.,;\n]{0,30} only (?:when|where|for|in)\b",
    r"would be \w+ (?:for|in|under|when|where|had)\b(?! (?:th(?:is|e|ese|at)|my|our)\b)",
)
IS_RESTRICTED = _after(r"only (?:when|where|for|in)\b|nur (?:bei|für)\b|seulement (?:pour|en)\b")
# "The answer is A when …" speaks of another case.
IS_LIMITED = _after(
    r"(?:(?:is|would be) (?:the (?:\w+ )?(?:answer|option|choice)|correct|right) )?(?:only )?"
    r"(?:if|had|when|where|for|in|under|most|many|bei|für|wenn|pour|si|en cas)\b"
    r"(?! (?:th(?:is|e|ese|at)|my|our|light|dies\w+)\b)|would be [^,.]{0,30}\bif\b"
)
IS_FORMAT = _after(r"(?:<eoa>[\"” ]*)?(?:(?:format|style)\b|(?:这[个种样])?的?格式)")
# "C seems right at first glance."
IS_FIRST_IMPRESSION = _after(
    r"(?:(?!and |but |because |since |as |though |although )\w+ ){0,4}(?:at first(?: (?:sight|glance|blush))?(?=[.,;])"
    r"|on the surface|auf den ersten blick|à première vue|au premier abord)",
    r"(?:scheint|wirkt|klingt) zunächst|看似|乍一?看",
)
IS_ASKED = _after(r"\?|吗|是否")

# Anywhere in the sentence before a label.
SHOWS_FORMAT = _anywhere(
    r"(?:\b(?:(?:example|sample)(?: (?:output|reply|response|answer)(?: (?:would be|is))?)?"
    r"|for instance|such as|like(?: this| so)?|as in"
    r"|in the form(?: of)?|the (?:form|style|pattern)|format(?:ted)?(?: as| is)?|template|expected output"
    r"|(?:asked|told|instructed) (?:me )?(?:for|to)[^,.]{0,40}|(?:instructions?|prompt) (?:says?|said|asks?|wants?"
    r"|requires?|shows?)[^,.]{0,30}"
    r"|beispiel(?:sweise)?|der form|exemple|la forme)\b|例如|比如|示例|格式[为是如]?|形如)"
    r"[\s:,\"'“„«(\[【⟦<$]*(?:(?:the |final |correct )*answer(?: is)?|(?:正确)?答案[是为]?|antwort"
    r"|réponse)?[\s:\"'(\]】⟦>]*$",
    r"\b(?:your (?:final )?(?:answer|reply|response)|(?:reply|respond|end|finish"
    r"|answer) with)\b[^.\n]{0,40}[:\"'“] ?(?:the )?answer(?: is|:)[ (]*$",
)
ATTRIBUTES = _anywhere(
    r"\b(?:(?:one|you(?! should| must)|some|many|most|others|people|students?|candidates|readers?)\b[^,.]{0,50}\b"
    r"(?:think|say|assume|believe|argue|pick|choose|guess|expect|conclude|suppose)"
    r"|(?:often|commonly) (?:answer|pick|choose)|(?:may|might) (?:appear|seem)|tempt\w+ to|mistakenly|wrongly"
    r"|common (?:mistake|error|misconception)|at first|initially|earlier,? I|I (?:said|wrote|first|had thought"
    r"|was (?:going|about|inclined) to|(?:\w+ly )?(?:considered|thought (?:about|of)) \w+ing|almost|nearly)"
    r"|(?:first|initial|earlier|previous) (?:answer|thought|guess|instinct|pick|choice|impression)"
    r"|(?:not|n't) (?:think|believe|say)|don't (?:think|believe)|whether"
    r"|(?<!I )(?<!we )(?:will|would) (?:say|argue|claim|contend)"
    r"|let(?: me|'s) (?:consider|check|examine|look at)(?= (?:option )?$)"
    r"|(?:second|next)[ -]best|runner-up|(?<!the question)'s answer)\b",
    r"有人|[很许]多(?:人|考生|同学)|误[以认]为|(?<!错)误选|易选|乍一?看|起初|是否|(?:之前|先前|原先|刚才)的(?:答案"
    r"|回答)[^,]*$",
    r"\b(?:man könnte|viele\b[^.]{0,40}(?:denken|meinen|glauben|wählen)|ersten blick|on pourrait|(?:beaucoup"
    r"|certains)\b|première vue)",
)
CONTRASTS = _anywhere(r"\b(?:but|however|yet|in fact|aber|doch|jedoch|sondern|mais|pourtant)\b|但是?|然而|而是|实际上")
IS_COUNTERFACTUAL = _anywhere(
    r"^\W*(?:had|were|suppos\w+)\b|\bif\b.*\b(?:had|were|would)\b|\b(?:otherwise(?![.,] (?:and|so)\b)|would have been"
    r"|if so)\b",
    r"假如|假设|倘若|否则|(?:如果|若).*(?:则|就|才|那么)|(?:如果|若)(?:答案)?(?:选择?|是|为)\W*$",
    r"^\W*(?:hätte|wäre)\b|\bwenn\b.*\bwäre\b|\b(?:sonst|andernfalls|sinon)\b|\b(?:si|s'il)\b.*\b(?:serait|aurait)\b",
    r"\bif (?:the (?:\w+ )?answer (?:is|was)|(?:I|we|you) (?:cho+se|pick))\W*$",
)
IS_CONDITIONAL = _anywhere(r"\b(?:if|unless|wenn|sofern|si|s'il)\b|(?:^|, )falls\b|如果|若|(?<![最很不])可能选\W*$")
LOOKS_BACK = _anywhere(r"\b(?:used to|formerly|historically|früher|autrefois|jadis)\b|以前|过去|旧[题法]")
IS_ASIDE = _anywhere(
    r"^\W*(?:(?:side |foot)?note|nb|ps|tip|aside|by (?:contrast|the way)|then|when|where|for|with(?:out)?|under|before"
    r"|until|elsewhere"
    r"|in(?! (?:conclusion|summary|short|fact|this|light|my|view|the end)))\b|\b(?:would|could|might)\b|^\([^)]*$",
    r"^\W*(?:注|另外|此外|在|对于|按照?旧)|^\W*(?:hinweis|anmerkung|bei|im fall|in|nach|früher|dann|remarque|dans"
    r"|beim|für|mit|ohne|bis|pour|avec|sans|avant|en cas|en matière|sous)\b",
    r"^\W*(?:but|however|yet),? (?:for|where|when|in (?:an?|other|some))\b(?! (?:this|these|that|our|the)\b)",
    r"\b(?:wäre|serait)\b",
    LOOKS_BACK.pattern,
    r"\bübrigens\b|顺便",
    r"\b(?:answer|option) (?:for|in|under) (?!th(?:is|e question))",
)
# What may precede a declaration that is meant for this question, although another came before it.
REOPENS = _anywhere(
    r"^\W*(?:(?:the|my|die|la|正确|本题)\W*)?(?:(?:correct(?:ed)?|right|best|revised|updated|richtige|bonne)\W*)?"
    r"(?:answer|option|choice|I\b[^\"“]*$|答|选|antwort|lösung|réponse|$)",
    r"^\W*(?:but|however|yet|since|because|given|based|after|considering|aber|doch|da|mais|cependant|puisque)\b"
    r"|^(?:但|然而|由于|根据)",
)
# An answer that the reply gives for now, or as the rule to which it may find an exception.
IS_PROVISIONAL = _anywhere(
    r"\b(?:tentative|preliminary|draft|provisional|vorläufige?|provisoire)\b|初步",
    r"\b(?:normally|ordinarily|usually|generally|as a (?:general )?rule|normalerweise|in der regel|normalement"
    r"|en principe)\b,?[^,]{0,30}$|^(?:while|although)\b[^,]*$|(?:通常|一般来说|原则上),?[^,]{0,10}$",
)
HEDGES = _anywhere(r"\b(?:I (?:think|guess)|maybe|perhaps|probably|vielleicht|peut-être)\b|可能|我觉得")
IS_FINAL = _anywhere(
    _THEREFORE,
    # A "final judgment" or a "final dividend" is part of the facts.
    r"\bfinal\b(?! (?!answer|choice|verdict|select|pick|response|conclusion|result|option|letter|est\b)[a-z]{2})",
    r"\b(?:finale|endgültig\w*)\b|最终",
)
SUMS_UP = _anywhere(r"\b(?:overall|conclusion|in (?:summary|short)|insgesamt|im ergebnis|fazit|en résumé)\b|综上|总之")
GIVES_REASON = _anywhere(
    r"\b(?:because|since|while|whereas|although|though|weil|da|denn|während|puisque|parce)\b|(?:^|, ?)car\b|因为"
    r"|由于|虽然",
    # "Known as" and "referred to as" give a name.
    r"(?<!known )(?<!referred to )(?<!described )(?<!classified )\bas\b",
)
NEGATES = _anywhere(
    r"\b(?:not|no|never|none|nothing|neither|cannot|either|maybe|perhaps|might|only|nicht|kein\w*|entweder|pas|jamais"
    r"|soit)\b|n't",
    r"不|并非|无需|没有|可能",
)
PRAISES = _anywhere(rf"\b(?<!not )(?:{_RIGHT}|correctly|accurately)|(?<!不)(?:正确|符合)")
FAULTS = _anywhere(rf"\b(?:{_WRONG}|(?:error|mistake|erreur|fehler|auszuschließen)\b)|{_ZH_WRONG}")

# Between two labels, or anywhere in the reply.
# Most of these words have other uses ("a pardon", "更正登记"), so they count only at the start of a clause.
_CORRECTION = (
    r"(?:^|(?<=[.?!…,:;(。\n→—–-])) ?(?:(?:but|no|oh|hmm+|ac?h|well|let me|aber|mais) )?(?:"
    r"(?:wait|actually|sorry|oops|correction|edit|hold on|scratch that"
    r"|my (?:mistake|bad)|(?:my )?apologies|I apologi[sz]e"
    r"|on (?:second thoughts?|reflection|closer \w+)|reconsider(?:ing)?|re-?reading|upon (?:further |closer )?\w+"
    r"|(?:correct|strike) that|(?:think|look)ing (?:a\w+ it )?(?:more|again)|or rather"
    r"|moment|warte|nein|korrektur|entschuldigung|verzeihung"
    r"|hmm+,? but|rectification|désolée?|attendez|attends|pardon|en fait|réflexion faite)\b"
    r"|(?:no|non|halt|不对?)[,:!]|(?<=, )no\.|不好意思"
    r"|等等|等一下|更正[,:一]|抱歉|对不起|(?:让我)?重新(?:考虑|审视|分析))"
    r"|\b(?:that|this) (?:doesn't|does not) (?:seem|look) right"
    rf"|{stems.ADMITS.pattern}"
)
CORRECTS = _anywhere(_CORRECTION)
# "Sorry, I meant to write B": a few words may stand between.
CORRECTS_TO = _before(
    rf"(?:{_CORRECTION})[\s,:.!…—–-]*(?:(?:no|non|doch|\w+:)?{_IT_IS}|(?-i:[a-zà-ü']+ |I ){{1,3}}|[一-鿿]{{1,5}})"
)
CHECKS_AGAIN = _anywhere(
    r"\blet(?: me|'s| us) (?:\w+[ -])?(?:check|verify|confirm|think)\b|让我再|再(?:检查|确认|想想)"
)
RETRACTS = _anywhere(
    rf"\b(?:that|this|das|c')(?:'s| is| was| ist|est) (?:{_WRONG})|\bI was wrong\b|scratch that|[看说搞]错了"
    r"|(?<!\w)这?不对[,。]",
    r"\b(?:that|this) (?:can't|cannot|doesn't|does not) (?:be|seem|look|sound) (?:right|correct)",
    r"\btake (?:that|it) back|\b(?:wait|hmm+|actually|oh|ach|moment|attendez),? (?:no|nein|non)[,.]",
    r"\bdas (?:kann nicht (?:stimmen|sein)|stimmt (?:so )?nicht)|\bce n'est pas (?:ça|cela|exact|correct)",
    r"\bI(?:'m| am) no longer\b|\bthat(?:'s| is) not (?:it|so|quite)\b",
    r"\b(?:I(?:'m| am) not sure|I (?:really )?don't know|ich weiß es nicht|je ne sais pas)\.|我无法确定。",
)
DECLINES = _anywhere(
    r"\bnone (?:of|is|are)\b|\bneed more (?:facts|information)|\bthere is(?:n't| not) an? \w+ (?:answer|option)"
    r"|\bno (?:\w+ )?(?:option|answer|choice)s?\b|\bneither\b(?! (?:\w+ )?(?-i:[A-Z])\b)|not enough information"
    r"|\bit depends\b|kommt darauf an|(?:cela|ça) dépend|视情况"
    r"|(?:^|[.,] )(?:that|this|the answer) (?:\w+ ){0,2}depends?\b|\b(?:I|to) (?:\w+ )?(?:decline|refuse) to"
    r"|\b(?:answer|option|choice) (?:\w+ ){1,3}(?:missing|absent|omitted)\b"
    r"|(?:missing|absent) from the (?:list|options|choices)"
    r"|\bquestion (?:is|seems|appears) (?:\w+ ){0,2}(?:flawed|defective|ambiguous|incomplete|unanswerable)"
    r"|insufficient information|(?:\bnot|n't) (?:\w+ ){0,2}any (?:of|option|answer|choice)"
    r"|\bI(?:'m| am)? (?:cannot|can't|can not|don't|do not|won't|(?:un|not )able to|not) (?:\w+ )?(?:tell|say|know"
    r"|answer|determine|decide|sure|choose|pick|give|provide)"
    r"|\ball (?:\w+ ){0,3}are (?:wrong|incorrect)|(?:\bnot|n't) (?:listed|among|offered)\b|\b(?:it is|it's) unclear"
    r"|(?:impossible|not possible|hard) to (?:tell|say|determine)|cannot be (?:determined|answered)",
    r"(?:以上|[个些有](?:选项|答案))(?:选项|答案)?[都均皆全](?:不|错|有问题)|没有(?:正确|合适|一个)的?(?:答案|选项)"
    r"|无法(?:确定|判断|回答"
    r"|给出)(?:正确)?(?:答案|哪|[。,]|$)|不知道",
    r"\bkeine (?:der|antwort|option)|kann ich nicht|ich (?:kann|weiß) (?:\w+ ){0,3}nicht|\baucune?\b|je ne (?:peux"
    r"|sais) pas|\balle (?:\w+ ){0,2}sind falsch|\btoutes (?:\w+ ){0,2}sont (?:fausses|incorrectes)",
)
DECLARES_NONE = _anywhere(
    r"\b(?:answer is|answer:|antwort (?:ist|lautet)|réponse est)[ :\"“„«]+(?:none|neither|keine|aucune)\b"
)
# After a refusal of all options, the one that comes nearest is no answer.
COMES_NEAR = _anywhere(
    r"\b(?:close(?:st|r)?|near(?:est|ly)|almost|nahe?|am (?:nächsten|ehesten)|proche|(?:r?ap)proche)\b|接近|勉强"
)
# The verdict that follows an option's heading: "A. The tenant: incorrect."
_POINTER = (
    r"(?:^|[\n.。,;:()–—|-]) ?(?:(?:this|that|which|it|das|dies|c')(?: \w+)??(?:'s| is| ist|est)(?: also)? |这个?|该)?"
)
# A tick or a cross that stands before an option: "✅ D. An easement".
MARKS = lazy_regex(r"(?<![^\n])[ -]{0,4}(?:(?P<cross>[✗✘❌])|[✓✔✅])\ufe0f? ?(?:[Oo]ption )?\(?\Z")
# The rest of a row in a checklist: "| A | No |", "D - Yes".
YES_OR_NO = lazy_regex(r"\)? ?[|:–—-] ?(?:(?P<yes>yes|ja|oui|是)|no|nein|non|否)(?= ?(?:$|[\n|.。,(]))", re.IGNORECASE)
_VERDICT_ENDS = r"的?(?=$|[\n.。,;:)!|–—]| because| since| as\b| -| \|)"
JUDGES = lazy_regex(
    rf"{_POINTER}(?:选项)?{_ZH_SUBJECT}(?:(?P<wrong>{_WRONG}|{_ZH_WRONG})|{_RIGHT}|正确(?:答案)?|the (?:correct "
    rf"|right |best )?answer){_VERDICT_ENDS}"
    r"|(?P<cross>[✗✘❌])|[✓✔✅]",
    re.IGNORECASE,
)
