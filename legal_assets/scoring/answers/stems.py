"""Stems that count anywhere in a clause, for wording that no cue lists: English, German, French, then Chinese."""

import re

from legal_assets.core.regexes import lazy_regex


def _bag(spaced: str, unspaced: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{spaced})|{unspaced}", re.IGNORECASE)


# Before a noun, these adjectives describe the law ("a valid will", "the right to sue") and judge no option.
_JUDGING = (
    r"(?= ?(?:$|[^\w ]|(?:one|answer|option|choice|pick|statement|description|here|in|on|as|under|about|for|and|than"
    r"|with)\b))"
)

# What a clause says of a label.
APPROVES = _bag(
    rf"(?:correct|right|true|valid|sound|fine){_JUDGING}|correctly|accura|precisely|exactly|squarely|fit(?:s|ting)?\b"
    r"|match|captur|suit(?:s|ed|able)|appropriate|proper\b|apt\b|consistent|align|lines? up|satisfie"
    r"|(?:works?|holds?|stands?|appl(?:y|ies|icable)|governs?|met|the case)(?: up| here)?$|persuasive|convincing"
    r"|richtig|korrekt|zutreff|tr(?:ifft|effen)\b.*\bzu$|stimm(?:t|en)\b|pass(?:t|en)|entspr[ei]|einschlägig|überzeug"
    r"|haltbar"
    r"|exact|juste|vraie?s?\b|bonne|convien|conforme|s'impose|pertinent|valable",
    "正确|[是都也才]对|对的|准确|成立|符合|相符|一致|合适|适合|贴切|恰当|妥当|合理|对应|吻合|契合",
)
FAULTS = _bag(
    rf"(?:wrong|false|mistaken|flawed){_JUDGING}|incorrect|inaccura|untrue|erroneous|misstat|contradict|inconsistent"
    r"|outdated|at odds|contrary to|falsch|unrichtig|unzutreff|fehlerhaft|widerspr[ei]|überholt|veraltet"
    r"|faux\b|fausse|inexact|erroné|contredit|contraire à|obsolète",
    "错误|错了?$|错在|[有无]误|有问题|相悖|相反|不妥|有悖|欠妥",
)
# These two speak of the choice, so they keep their sense where the false statement is asked for.
PREFERS = _bag(
    r"best\b|better|prefer|stronge(?:r|st)|(?:more|most) (?:accura|precise|appropriate|suit|fitting|likely|apt|correct)"
    r"|the (?:one|exception)$|is it$|choos|my (?:pick|vote)|winner|besser|am (?:besten|ehesten)|(?:zu)?treffender"
    r"|passender"
    r"|vorzu[gz]|bevorzug|wähl|mieux|meilleur|préf[eé]r|plus (?:juste|exact|appropri|pertinent|adapt|précis)|reten[iu]",
    "[更最]为?(?:加)?(?:[准正]确|合[适理]|[恰妥]当|贴切|符合|好|佳|优)|[当入]选",
)
DISMISSES = _bag(
    r"reject|rul(?:e[ds]?|ing)\b.*\bout\b|eliminat|exclud|dismiss|discard|trap\b|distract|confused with|red herring"
    r"|irrelevant"
    r"|non-?s(?:tarter|ense)|absurd|stretch|far-fetched|tempting|too \w|trop\b|miss(?:es)? the|lacks?\b|fails?\b|weak"
    r"|worst|off the|unrelated|inapplicable|misleading|withdraw|retract"
    r"|overrul|abolish|repeal|absent|scheide|aus(?:zu|ge)?schl[io]|abzulehn|verwerf|abwegig|entf[aä]ll|écart|élimin"
    r"|exclu|rejet|piège|hors\b",
    "排除|过于|废止|缺乏|无关|干扰|迷惑|混淆|站不住",
)
NEGATES = _bag(
    r"(?:not(?! (?:just|only|merely))|no(?! doubt)|never|none|nothing|neither|nor|cannot|hardly|little|less|least"
    r"|\w+n't|nicht|nichts|kein\w*|kaum|weniger"
    r"|ne|pas|jamais|guère|moins)\b|n'",
    "不(?!动产|当得利|可抗力|法|仅|但)|没|未(?!成年|遂)|无(?![论疑权效])|并非",
)
# The clause speaks of another case, or grants a point only in part.
HEDGES = _bag(
    r"(?:if|unless|when|where|would|could|might|may|only|some|other|partly|partially|formerly|früher|autrefois|almost"
    r"|nearly|fast|beinahe|presque|wenn|wäre|würde|könnte|nur|si"
    r"|serait|pourrait|seulement)\b",
    "如果|若|可能|部分",
)
SUPPOSES = _bag(
    r"(?:if|unless|had|were|would|could|might|suppos\w+|imagine|assum\w+|say|other\w*|different|chang\w+|when|where"
    r"|second|next|alternativ\w*|fallback|wenn|falls|wäre|hätte|würde|angenommen|ander\w+|si|s'il|\w+rait|autre\w*)\b",
    "如果|若|假[如设]|否则|换成|其次|的话|[的时],|[?]",
)
# A preposition or a conjunction opens the case that a remark speaks of: "Entre commerçants, …".
SCOPES = _bag(
    r"(?:once|provided|whenever|sobald|soweit|lorsqu\w*|quand|dès|among|between|regarding|concerning|assuming|against"
    r"|at|on|as|outside|within|during|across|unter|zwischen|gegen\w*|im|vor|an|am|entre|aux?|à"
    r"|en|devant|chez|contre|selon|hors)\b",
    "[在对按就依当从]|一旦|只要",
)
# All that stands before a label in a clause that only gives it.
SAYS_NOTHING = lazy_regex(
    r"(?:\W|\b(?:the|my|it|s|is|must|should|be|correct|right|answer|option|actually|really|die|es|ist|richtige?|antwort"
    r"|doch|la|c|est|bonne|réponse|plutôt)\b|其实|还是|应[该当]?|正确|答案|[选是为项])*+",
    re.IGNORECASE,
)
ADDS = _bag(r"(?:also|equally|too|as well|auch|ebenfalls|ebenso|aussi|également)\b", "也|同样")

# What a reply says of its own earlier answer.
ADMITS = _bag(
    r"(?:I|my)\b[^.,]{0,24}\b(?:mist(?:ake|ook|yp)|wrong|err(?:or|ed)|mis(?:re|sp|[aeiu]|sed)|overlook|forg[eo]t|confus"
    r"|mix|hast[iy]|too (?:quick|fast)|meant?\b|chang(?:e|ed|ing) (?:it|my|that|this|to)|switch|revis|amend|retract"
    r"|withdraw|correct(?:ing)? (?:my|that|this)|corrected|should have|jumped|slip)"
    r"|(?:that|this|above|earlier)\b[^.,]{0,16}\bwas (?:\w+ )?(?:wrong|incorrect|hasty|premature|mistake|error|slip)"
    r"|take (?:that|it|this) back|(?<!\w )(?:please )?(?:ignore|disregard|forget|scrap|fix|revise|amend) (?:that|this"
    r"|my|the above|what I)|(?:change|revise|correct) my\b|typo\b|never ?mind"
    r"|(?:changing|switching|revising|correcting|updating) (?:it|my|to|that)|(?:wh?)?oops|correction\b"
    r"|tut mir leid|ich\b[^.,]{0,30}\bfalsch|vertan|geirrt|vertippt|verlesen|ich\b[^.,]{0,40}(?:übersehen|verwechselt)"
    r"|meinte|gemeint|(?:mein|war ein) (?:fehler|irrtum|versehen)"
    r"|korrigier|revidier|ändere|voreilig|berichtigung"
    r"|(?:mon|fait une|était une) erreur|excuse[zr]|de ma part|me suis tromp|je (?:\w+ )?(?:corrige|rectifie|ravise"
    r"|reviens"
    r"|change|retire|modifie)|voulais dire|mal lu|j'ai (?:confondu|oublié)|j'avais|oups|autant pour moi",
    "[弄搞看说写记想选答]错了|[纠更修订]正(?:一下|[:,]|答案|为)|改选|(?:改[为成])(?=选?项?[A-Z])|[更修]改答案|笔误"
    "|口误|看漏|没看清|记混"
    "|我(?![国们]|认为)[^。,]{0,8}(?:错|误|忽略|疏忽|漏|收回)|(?:刚才|[上前]面的[答回]"
    "|[之先]前的[答回判])[^。,]{0,8}(?:错|有误|不对|不准确)",
)
RETHINKS = _bag(
    r"(?:reflection|second (?:thought|look|read)|closer (?:look|read|insp|exam)|re-?(?:think|read|consider|check|exam"
    r"|evaluat|visit)|on review|(?:more|further) thought|then again|think(?:ing)? (?:about|it|again|more)"
    r"|thought (?:about|it|again|more)|having (?:\w+ )?check"
    r"|double-check|(?:look|read|check)\w* [^.,]{0,30}again|I (?:now|just|realis|realiz|see (?:now|I))|now that I"
    r"|hindsight|update:"
    r"|(?:wait|hmm+|hm|oh|ah|er|um|hang on|hold on)\b ?[,.!…:—–-])"
    r"|näher(?:er|em)|genauer(?:er|em)|nochmal|noch einmal|erneut|zweiten blick|überleg|nachdenk|(?:ach|äh|halt"
    r"|stopp)\b"
    r"|(?:also|wohl) doch|doch (?:eher|nicht)|réflexion|réfléch|vérification|relecture|relisant|repensant|tout compte"
    r"|finalement"
    r"|euh\b|enfin,? non",
    "仔细(?:一?[想看]|考虑|分析|审|核)|再(?:次|想|看|仔细)|重新(?:[想看读审]|考虑|分析|思考|核|检查)|慢着|想了想|转念"
    "|细想|核[对实]后|复核后|[哦啊噢哎咦嗯][,.呀]",
)
