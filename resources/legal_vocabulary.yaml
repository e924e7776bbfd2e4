# The words from which `generate` finds legal phrases. Each list is one string: words are parted by spaces, and `_`
# joins the words of a fixed term. Nouns are singular. An edit makes the keyword questions anew.

# Nouns that can end a phrase, by category. `!` marks one that is a term of art even alone, and `~` one that takes no
# article ("seek relief"); a noun with both uses is known by how the argument uses it.
categories:
  source_of_law: >
    act amendment! authorization canon! caselaw!~ case_law!~ charter! clause code common_law!~ constitution! decree! definition!
    dicta!~ directive dissent! concurrence! enactment exception! exemption! guidance!~ guideline history~ holding!
    jurisprudence!~ language~ law~ legislation!~ mandate! opinion! ordinance! plain_meaning!~ plurality policy! preamble!
    precedent! prohibition! proviso! provision! regime regulation! rule rulemaking!~ safe_harbor! scheme statute! subsection
    text treaty! carveout! carve-out! catchall! catch-all! term_of_art! clear_statement! magic_words! bill_of_rights! framework!
  procedure: >
    adjudication! affidavit! allegation! appeal! arbitration!~ briefing~ certiorari!~ certification! class_action!
    collateral_estoppel!~ complaint! conviction! counterclaim! cross-examination!~ deadline! deposition! determination!
    discovery!~ dismissal! disposition merits!~ docket evidence!~ exhaustion!~ filing finding! forfeiture!~ habeas!~ habeas_corpus!~
    hearing! indictment! instruction judgment! lawsuit! litigation!~ motion! motion_to_dismiss! notice!~ notice_of_appeal!
    notice_and_comment!~ objection order petition! plea! pleading! posture procedure! proceeding! process prosecution!
    question_presented! record rehearing!~ reconsideration!~ remand!~ res_judicata!~ review~ ruling! settlement! stipulation!
    subpoena! suit summary_judgment!~ statute_of_limitations! testimony!~ tolling!~ trial! verdict! waiver! warrant!
    burden_of_proof! adjudicator! application challenge decision investigation! preclusion!~ default recount! circuit_split! time_limit! amicus_brief! reply_brief!
    concession! petitioner! respondent! extension! pleading_stage! adverse_action! fact-finding!~
  remedy: >
    award backpay!~ back_pay!~ compensation!~ damages!~ disgorgement!~ stay! injunction! just_compensation!~ mandamus!~
    penalty! punishment!~ recovery~ redress!~ refund! reimbursement!~ reinstatement!~ relief!~ remedy! restitution!~
    sanction! sentence vacatur!~ accommodation! enhancement! deportation!~ removal~ reversal! severance!~ benefit fee
    imprisonment!~ detention!~ termination! revocation!
  standard: >
    abuse_of_discretion! analysis! bad_faith!~ burden! causation!~ clear_error!~ construction deference!~ element!
    foreseeability!~ good_cause!~ good_faith!~ indifference~ inference! inquiry! intent!~ interpretation! knowledge~
    likelihood_of_success! malice!~ materiality!~ meaning mens_rea!~ actus_reus!~ negligence!~ plausibility!~
    preponderance! presumption! probable_cause!~ prong proximate_cause!~ rational_basis! reasonableness!~ recklessness!~
    requirement! scienter!~ scrutiny~ showing standard standard_of_review! test threshold! ambiguity! approach
    surplusage!~ rule_of_lenity! prerequisite! predicate! nexus! limitation! restriction! justification! purpose
  doctrine: >
    cause_of_action! claim comity!~ defense! doctrine! due_process!~ equal_protection!~ estoppel!~ eminent_domain!~
    federalism!~ finality!~ free_exercise!~ immunity!~ justiciability!~ laches!~ liability!~ mootness!~ neutrality!~
    preemption!~ principle! privilege! protection redressability!~ retroactivity!~ right ripeness!~ right_of_action!
    separation_of_powers!~ severability!~ sovereignty!~ standing~ stare_decisis!~ theory! traceability!~ duty! obligation!
    entitlement! interest eligibility!~ liberty~ freedom~ public_use! constitutionality!~ validity!~ state_action!~
  authority: >
    agency! appointment! authority!~ branch capacity! commerce~ control~ delegation! discretion!~ enforcement!~ entity!
    function independence!~ jurisdiction!~ legislature! officer! official! oversight!~ power supervision!~ tribunal! venue!~
    fiduciary! trustee! beneficiary! prosecutor! magistrate! jury! court_of_appeals! actor contractor! instrumentality!
    regulator! plaintiff! defendant! responsibility! approval!~ ratification!~ compact!
  conduct: >
    action assault! battery! breach! coercion!~ compliance!~ conduct~ conspiracy! contract! crime! crime_of_violence!
    discrimination!~ felony! force~ fraud!~ harassment!~ harm~ homicide!~ infringement!~ injury! injury_in_fact!~
    manslaughter!~ misconduct!~ misdemeanor! misrepresentation! murder~ offense! omission! persecution!~ retaliation!~
    robbery!~ seizure! tort! transaction trespass!~ violation! wrongdoing!~ condemnation! disclosure! evasion!~
    circumvention!~ disability! hardship! exclusion! inaction!~ self-dealing!~

# Everyday nouns, which count only behind a legal word: "jurisdictional question", but not "good question".
plain_nouns: >
  argument bar basis case concern consequence context court effect error ground issue matter objective party problem program
  question status structure system term activity aid brief condition education employee employer factor failure funding
  individual institution judge limit organization period practice property relationship role treatment

# Nouns for people and bodies. Where one is blanked, the wrong options are such nouns too, and elsewhere they are not.
actors: >
  actor adjudicator agency beneficiary branch contractor court court_of_appeals defendant employee employer entity
  fiduciary individual institution instrumentality judge jury legislature magistrate officer official organization party
  petitioner plaintiff prosecutor regulator respondent tribunal trustee

# Adjectives that are asked about alone, after a form of "be".
adjectives: >
  actionable ambiguous appealable arbitrary binding capricious constitutional discretionary discriminatory dispositive
  enforceable exempt final foreseeable frivolous harmless illegal immune inconsistent independent ineligible eligible
  intentional interlocutory invalid irreparable jurisdictional justiciable lawful liable mandatory moot negligent
  plausible precedential premature procedural redressable removable retroactive reviewable ripe severable speculative
  substantive successive superfluous timely unambiguous unconstitutional unlawful unreasonable unreviewable untimely valid void

# Regular verbs that take an object. They are asked about alone, as infinitives or with -ed.
legal_verbs: >
  abrogate adjudicate affirm allege amend appoint authorize certify codify compel concede construe convict delegate
  dismiss displace enact enforce enjoin exempt exhaust foreclose forfeit incorporate invalidate invoke litigate overrule
  plead preclude preempt preserve prohibit promulgate prosecute ratify redress regulate remand reopen repeal reverse
  adopt assert challenge compensate condemn criminalize defend deny deport exclude grant impose interpret
  justify penalize punish remove resolve restrict review settle stay trigger
  revoke sever supervise terminate vacate violate waive

# Words of one line count as the same, so that no question offers two options with one meaning.
synonyms:
  - text language meaning definition term
  - law statute act provision legislation enactment clause subsection scheme regime proviso
  - rule regulation principle doctrine
  - plain ordinary express explicit clear
  - duty obligation responsibility requirement mandate prerequisite
  - authority power capacity
  - test standard approach analysis inquiry framework
  - exception exemption exclusion carveout
  - entity actor instrumentality agency party
  - government governmental public state
  - harm injury
  - precedent caselaw jurisprudence
  - relief remedy redress recovery
  - decision ruling opinion judgment holding determination
  - supervision oversight control
  - interpretation construction
  - restriction limitation prohibition bar
  - lawsuit suit litigation case
  - crime offense
  - question issue matter problem concern
  - basis ground justification
  - procedure process proceeding
  - penalty punishment sanction
  - omission inaction
  - conduct action
  - unlawful illegal invalid void
  - lawful valid
  - preclude foreclose prohibit
  - waive forfeit
  - district lower trial
  - interpret construe
  - assert allege plead invoke
  - penalize punish
  - adopt enact promulgate codify
  - reverse vacate overrule invalidate
  - repeal revoke abrogate
  - remove terminate deport dismiss
  - resolve settle adjudicate
  - deadline limit

# Legal adjectives. A word that is not listed can modify a noun if it ends in -al, -ary or -ory, has a hyphen, or is
# often spoken in the argument.
modifiers: >
  absolute adequate administrative adverse amended appellate civil class clear common compelling concrete concurrent
  criminal deliberate direct disparate due economic equal excessive executive explicit express facial fair final fraudulent
  free frivolous generic habeas heightened immediate implicit implied independent indirect inferior inherent intended joint
  judicial lawful legal legitimate lower manifest mere negligent permanent plain preferred premature private
  prohibited proper protected public punitive qualified reckless regulated residual secular settled sovereign state strict
  successive timely unanimous undue unfettered unlawful untimely valid violent willful wrongful enumerated vested affirmative appealable categorical
  constitutional contractual declaratory discretionary discriminatory dispositive district equitable evidentiary exclusive
  extraordinary factual federal injunctive intentional irreparable jurisdictional legislative mandatory plausible
  preliminary presumptive procedural prospective reasonable regulatory religious remedial retroactive statutory
  structural substantive textual unconstitutional unreasonable

# Words that qualify a phrase without adding to its legal meaning. They stay outside the blank.
fillers: >
  actual additional alternative available basic best better big bigger broader central certain classic complete correct
  critical crucial current different difficult earlier easy enormous entire essential exact existing extra few first
  fourth full fundamental further general good great hard helpful huge hypothetical identical important initial interesting
  key large larger last later little long lot main major many more most multiple narrower natural necessary new next normal
  numerous obvious odd old one only original other overall own parallel particular possible potential precise previous
  primary prior real regular relevant applicable comparable right same second separate serious several significant similar
  simple single small special specific strange strong such terrible third three total tremendous true two typical ultimate
  underlying unusual usual various very weird whole wrong so-called four five six ten analogous proposed
  alleged unique broad narrow complicated sensible higher cheaper expensive wonderful incredible pure traditional

# Verbs and adverbs that often stand next to a phrase, besides the words that end in -ed, -ing or -ly.
verbs: >
  accept add address adopt affect agree allow appear apply argue arise ask assert assume avoid become became begin believe
  bring brought call came come concede consider contain continue cover create decide define deny depend describe enforce
  establish exist explain extend fail fall feel fell file find fit focus follow found get give gave given go goes gone got
  grant happen hear held help hold impose include indicate involve keep knew know known lead leave left let like look lose
  lost made make matter mean meant meet met need obtain occur offer operate pay paid permit present prevent prove provide
  put raise reach read receive recognize refer reject rely remain require resolve run said satisfy say see seek seem seen
  serve set show shown sought speak start sue suggest support suppose take taken talk tell think thought told took treat
  trigger try turn understand understood use violate want went win won work write written wrote again alone already also
  always anymore anyway even ever here however instead just maybe never now often perhaps quite rather still there
  therefore today too well yet

determiners: a an the this these those any each every no some another its his her their our my your whose which what

function_words: >
  about above across after against all along although am among and anybody anyone anything are around as at back be because
  been before behind being below between beyond both but by can cannot could counsel despite did do does doing done down
  during either else enough everybody everyone everything except for from had has have having he him himself honor how i if
  in inside into is it itself justice kind least less may me might mr mrs ms much must neither nobody none nor not nothing
  of off oh okay on once onto or out outside over per please pursuant really shall she should since so somebody someone
  something sort sure than that them themselves then they though through throughout thus to toward towards type under
  unless unlike until up upon us versus via vis-a-vis was way we were whatever when whenever where whereas whether while
  who whom why will with within without would yeah yes you
