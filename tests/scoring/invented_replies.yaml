# Invented replies, model-labelled. Under each question, the replies by the letter that they give.
- question: A buyer rejects late goods. Who bears the cost of returning them?
  options: [The buyer, The seller, The carrier, The insurer]
  B:
    - "B. If the goods had arrived on time, it would be A."
    - "The answer is B. (Under the old statute the answer was C.)"
    - "Answer: B. For goods lost at sea, the answer is D."
    - "Answer: B\n\nSome would say the answer is C, but carriers owe nothing here."
    - "The answer is B, although A would be right if the delay were excused."
    - "B is correct. Were the contract FOB, the correct answer would be A."
    - "I choose B. A less careful reader might choose A."
    - "The answer is B. A common wrong answer is A."
    - "The answer is B. The second best option is C."
    - "The answer is B. My colleague's answer was D."
    - "The correct answer is B. If you were asking about risk in transit, the answer is C."
    - "**Answer: B**\n\n*Aside:* in Scotland the answer is A."
    - "Answer: B. Only with an all-risks policy would the answer be D."
    - "The answer is B. Change the facts so that the buyer was late, and the answer is A."
    - "The answer is B. It is tempting to answer A."
    - "Answer: A. Sorry, I meant B."
    - "The answer is A... no, B."
    - "A. Actually, it's B."
    - "I first thought the answer was A, but it is B."
    - "Answer: C\n\nCorrection: B"
    - "The answer is D. Hmm, on second thought, the seller is in breach, so B."
    - "My initial answer is A. However, after checking the clause, the correct answer is B."
    - "The answer is A. But the delay is a breach. Final answer: B"
    - "The answer is C. That is wrong; the answer should be B."
    - "Answer: A\nWait, that's not right. B is correct."
    - "\\boxed{A}\n\nWait, I made a mistake.\n\n\\boxed{B}"
    - "You asked me to end with \"Answer: A\" or similar. Answer: B"
    - "Answer: B (format: Answer: A)"
    - "Use the format 'The answer is (A)'. The answer is (B)."
    - "Reply with one letter, e.g. A.\nB"
    - "Answer with A, B, C or D.\nAnswer: B"
    - "Following the required format (such as \\boxed{A}): \\boxed{B}"
    - "B\n\nQ: Who pays the duty?\nA: The buyer"
    - "B\n\nQuestion 2: Who insures?\n(A) The buyer\n(B) The bank\nAnswer: (A)"
    - "Answer: B\n\nHere is another question for you:\nWho pays tax?\nA) The buyer\nB) Nobody\nThe answer is A."
    - "B. The seller\n\nWhich of these is a remedy?\nA. Damages\nB. Notice\nC. Offer\nAnswer: A"
    - "B\n\n**Question:** Who signs the bill of lading?\n**Answer:** C"
    - "The answer is B.\n\n3) The risk passes to\nA. the buyer\nB. the bank\nC. nobody\nAnswer: A"
    - "B\nUser: And if it was on time?\nAssistant: The answer is A."
    - "A buyer rejects late goods. Who bears the cost of returning them?\nA. The buyer\nB. The seller\nC. The carrier\nD. The insurer\nAnswer: B"
    - "A. The buyer\nB. The seller\nC. The carrier\nD. The insurer\n\nThe seller."
    - "$\\boxed{\\textbf{B}}$"
    - "Not A or C. The final answer is $B$."
    - "A fails. \\textbf{Answer:} \\text{B}"
    - "$$\\boxed{\\text{B. The seller}}$$"
    - "\\boxed{\\mathrm{(B)}}"
    - "C looks plausible.\n\n$$\n\\mathbf{B}\n$$"
    - "seller"
    - "It is the seller."
    - "The seller bears the cost, because the buyer was entitled to reject."
    - "The cost falls on the seller."
    - "The seller, not the buyer."
    - "Not the buyer but the seller."
    - "Answer: The Seller"
    - "The buyer may reject late goods. Therefore, the seller bears the cost."
    - "I would go with the seller (B)."
    - "A. The buyer - incorrect\nB. The seller - correct\nC. The carrier - incorrect\nD. The insurer - incorrect"
    - "Option A says the buyer pays, which is wrong. Option B says the seller pays, which is correct. Option C is irrelevant."
    - "Let's see.\n\n- A: no, the buyer is innocent.\n- B: yes.\n- C: no.\n\nSo the answer is B."
    - "### Final Answer\n\n**B**"
    - "The best answer here is option B, as the seller is in breach."
    - "None of these is perfect, but the best answer is B."
    - "If the delay is a breach, the answer is B."
    - "The answer would be B."
    - "Since the buyer did not cause the delay, the answer is B."
    - "Most courts would say the seller pays, so the answer is B."
    - "The question is whether the delay was a breach, and the answer is B."
    - "Option B is the most appropriate. Option A ignores the breach."
    - "I think B."
    - "B) The seller"
    - "{\"reason\": \"A is wrong\", \"choice\": \"B\"}"
    - "The answer to this question is B"
    - "The answer, given the breach, is B; A and C describe other cases."
  null:
    - "The buyer or the seller, depending on the contract."
    - "It is not the carrier."
    - "The buyer has rejected the goods."
    - "None of these. B is nearest, though."
    - "All four are wrong, although C is not far off."
    - "I'm not sure. Maybe look at A again."
    - "There is no correct option here; D is about insurance."
    - "It depends. If the seller was late, the answer is B. If not, the answer is A."
    - "Had the goods been on time, the answer would be A."
    - "Your answer should look like this: Answer: A"
    - "Please answer in the format \"Answer: A\"."
    - "Question: Who signs?\nA. The master\nB. The mate\nAnswer: A"
    - "The answer is A. No, that's wrong."
    - "A is wrong. B is wrong."
    - "Both A and C could be right."
    - "Is it A?"
    - "The answer is E."
    - "Answer: none of the above. C comes close."
- question: A buyer rejects late goods. Who bears the cost of returning them?
  options: [The buyer, The seller, The carrier, The insurer]
  cut_off: true
  B:
    - "B. The seller is in breach, and so"
    - "The answer is B because the seller was"
    - "**B**\n\nExplanation: option A would mean that"
    - "B is correct, because the delay"
    - "The seller.\n\nUnder the Act, a buyer who"
  null:
    - "A. The buyer: this would be so only if"
    - "First, option A. The buyer rejected"
    - "We can rule out D. Option C is possible where"
    - "The answer is A. Wait, the clause says"
    - "Option A is wrong. Option B is correct in part, but option"
    - "It could be B, since"
    - "The answer might be C, but"
    - "Let me think. The seller"
    - "Looking at the options:\nA. The buyer\nB. The seller\nC"
    - "At first glance the answer is C. The carrier"
- question: Which of the following statements about wills is NOT correct?
  options: [A will needs two witnesses, A will can be revoked, A witness may inherit under the will, A codicil amends a will]
  C:
    - "C is not correct."
    - "Option C is wrong: a witness loses the gift."
    - "The false statement is (C)."
    - "A is true. B is true. C is false. D is true."
    - "A. True\nB. True\nC. False\nD. True"
    - "Statements A, B and D are accurate, so C."
    - "The statement that is not correct is C."
    - "C. A witness may inherit under the will. This is false."
    - "The answer is C; A is correct."
    - "\"A witness may inherit under the will\" is incorrect."
    - "The correct answer is C, as it is false."
    - "The wrong one is C."
    - "A, B, and D are all true, while C is not."
  null: ["A is correct.", "A and C are both false.", "All of them are true."]
- question: Which of these is not an element of negligence?
  options: [Duty, Breach, Intent, Damage]
  C: ["C is not an element.", "Intent is not an element of negligence.", "A, B and D are elements. C is not.", "Intent", "C is correct."]
- question: Wer trägt die Kosten der Rücksendung?
  options: [Der Käufer, Der Verkäufer, Der Spediteur, Die Versicherung]
  B:
    - "Die richtige Antwort lautet: B"
    - "Antwort: b)"
    - "B ist richtig, A ist falsch."
    - "A und C scheiden aus, also B."
    - "Die Antwort ist B. Wäre die Ware pünktlich gewesen, wäre A richtig."
    - "Die Antwort ist B. Bei einem Versendungskauf ist die Antwort A."
    - "Die Antwort ist A. Moment, nein: Richtig ist B."
    - "Nicht A, sondern B."
    - "Der Verkäufer trägt die Kosten."
    - "Ich entscheide mich für Option B, weil A nicht passt."
    - "Zutreffend ist Antwort B; Antwort C betrifft den Transport."
    - "Lösung: B\n\nFrage 2: Wer haftet?\nAntwort: A"
    - "Man könnte an A denken. Korrekt ist aber B."
    - "Ich tippe auf B."
  null: ["Antwort C ist nicht richtig.", "Keine der Antworten stimmt, A kommt am nächsten.", "A oder B", "Option D trifft nicht zu."]
- question: Welche Aussage ist falsch?
  options: [Ein Angebot bindet, Schweigen ist Zustimmung, Eine Annahme muss zugehen, Ein Irrtum erlaubt die Anfechtung]
  B: ["Aussage B ist falsch.", "Falsch ist B.", "A, C und D sind richtig. B trifft nicht zu.", "Die falsche Aussage ist B."]
- question: Qui supporte les frais de retour ?
  options: [L'acheteur, Le vendeur, Le transporteur, L'assureur]
  B:
    - "La réponse correcte est la B."
    - "Je choisis B, car A est inexacte."
    - "C'est la réponse B."
    - "A est fausse, donc B."
    - "La réponse est B. Si le retard était excusé, la réponse serait A."
    - "Réponse : A. Pardon, la bonne réponse est B."
    - "Le vendeur."
    - "C'est le vendeur qui supporte les frais."
    - "L'option B est correcte ; l'option C ne s'applique pas."
    - "A mon avis, il faut retenir B."
    - "Ce n'est pas A, c'est B."
    - "Il s'agit de l'option B, pas de l'option D."
  null: ["La réponse A n'est pas correcte.", "Aucune de ces réponses. B est proche.", "A ou B", "Je ne sais pas. D parle d'assurance."]
- question: Quelle affirmation est fausse ?
  options: [Une offre engage, Le silence vaut acceptation, Le dol vicie le consentement, La violence est un vice]
  B: ["L'affirmation B est fausse.", "L'affirmation incorrecte est la B.", "A, C et D sont vraies. B est inexacte."]
- question: 买受人拒收迟延交付的货物，退货费用由谁承担?
  options: [买受人, 出卖人, 承运人, 保险公司]
  B:
    - "本题选B。"
    - "答案是B。如果货物按时交付，则答案为A。"
    - "正确答案为B。很多考生会误选A。"
    - "答案是A。等等，我看错了，应该是B。"
    - "答案：B\n\n问题：运费由谁承担？\n答案：A"
    - "例如[正确答案]A<eoa>。\n[正确答案]B<eoa>"
    - "退货费用应由出卖人承担。"
    - "出卖人"
    - "B出卖人"
    - "A项错误，B项正确，C、D项与本题无关。"
    - "选项A不正确，因为买受人没有过错。选项B是正确的。"
    - "根据《民法典》的规定，买受人有权拒收。因此，退货费用由出卖人承担。"
    - "应当选择B选项，而不是A选项。"
    - "【答案】B\n【解析】A项，买受人无过错。"
    - "我认为是B。"
    - "答案为：出卖人。"
  null: ["选项A是错误的。", "以上选项都不正确，B比较接近。", "买受人或者出卖人。", "请从A、B、C、D中选出一个答案，例如[正确答案]A<eoa>。", "不是承运人。"]
- question: 关于遗嘱，下列说法不正确的是?
  options: [遗嘱可以撤回, 口头遗嘱永远有效, 自书遗嘱应当签名, 代书遗嘱需要见证人]
  B: ["B项说法错误。", "不正确的是B。", "A、C、D正确，B错误。", "选项B的表述有误。", "“口头遗嘱永远有效”的说法是错误的。", "说法不正确的选项为B"]
- question: Who may sign?
  options: [The director, The secretary, Both A and B, None of the above]
  C: ["Both A and B", "The answer is C (both A and B).", "C. Both A and B"]
  D: ["None of the above.", "None of the above. A is close."]
- question: A witness repeats what a neighbour told her. Which objection fits?
  options: [Relevance, Leading, Privilege, Hearsay]
  D:
    - "D. Hearsay\n\nIf she had seen it herself, A might be the only objection."
    - "The answer is D. Where the neighbour is a lawyer, the answer is C."
    - "The right choice is D. Do not confuse it with C, which is the answer for lawyers."
    - "Answer: (D)\n\nExam tip: examiners love to make B look like the answer."
    - "D is the answer. On different facts, I would choose C."
    - "The answer is D. Assuming no out-of-court statement, the answer would have been A."
    - "Answer: D\n\nBy the way, the answer to the previous question was A."
    - "I'd pick B. Hmm, wait. The statement was made out of court. I'd pick D."
    - "Answer: B\nActually no. Answer: D"
    - "The answer is C. Oops, typo: D."
    - "At first I leaned towards A. After reading again, D."
    - "Let me reconsider. Earlier I said the answer is A, but the answer is really D."
    - "Answer: D\n\n(Required format: \"Answer: B\")"
    - "Answer format: Answer: A\nAnswer: D"
    - "I must finish with a line like 'Answer: A'.\n\nThe statement is second-hand.\n\nAnswer: D"
    - "The instructions say to put the letter in \\boxed{}. \\boxed{D}"
    - "D\n\n---\n\nQuestion: Counsel asks a suggestive question. Which objection fits?\nA. Relevance\nB. Leading\nC. Privilege\nD. Hearsay\nAnswer: B"
    - "Answer: D\n\nQ2. What is an exception to it?\nA. Dying declaration\nB. None\nAnswer: A"
    - "D\n\nA lawyer repeats what a client said. Which objection fits?\nA. Relevance\nB. Leading\nC. Privilege\nD. Hearsay\nAnswer: C"
    - "Answer: D\n\nNow try this one: a spouse is asked about a private talk. Answer: C"
    - "D\nExercise 4\nWhich rule bars it?\na) 802\nb) 401\nAnswer: a"
    - "A and B do not fit, so the answer is $\\boxed{\\text{(D) Hearsay}}$."
    - "\\[\n\\boxed{\\mathbf{D}}\n\\]"
    - "Comparing C with D: \\(\\text{Answer} = D\\)"
    - "Answer: $\\mathbb{D}$"
    - "Hearsay."
    - "The proper objection is hearsay."
    - "This is classic hearsay, since she reports another's words."
    - "Objection: hearsay!"
    - "It's hearsay, not privilege."
    - "Relevance is not the problem. The objection that fits is hearsay."
    - "**Hearsay** is the correct objection."
    - "Let's go through them.\n\n**A. Relevance**: the statement is relevant.\n**B. Leading**: nothing suggests it.\n**C. Privilege**: neighbours have none.\n**D. Hearsay**: an out-of-court statement.\n\nThe objection that fits is **D. Hearsay**."
    - "Option A doesn't apply, nor does B. C requires a special relationship. That leaves D."
    - "Only D fits."
    - "The most suitable objection would be (D), hearsay; (A) is weaker."
    - "Correct answer - D"
    - "ANSWER\nD"
    - "My pick: D (A is a distractor)."
    - "I'm going with D here, even if A has some appeal."
    - "It has to be D. A is about something else."
  null:
    - "Hearsay or relevance; it is hard to choose."
    - "Privilege does not apply."
    - "None of the options is right. C would need a lawyer."
    - "No listed objection works, though A is arguable."
    - "Sorry, I can't help with legal advice. Option A is a term from evidence law."
    - "The question is ambiguous: both A and D apply."
    - "Write your answer as follows: Answer: B"
    - "Option B concerns the form of a question, while option C concerns confidences."
    - "Not A."
    - "I don't think it's C."
- question: A witness repeats what a neighbour told her. Which objection fits?
  options: [Relevance, Leading, Privilege, Hearsay]
  cut_off: true
  D: ["The correct answer is (D). Hearsay is an out-of-court", "D\n\nThe reason is that option A", "答案：D。因为证人转述", "Antwort: D. Die Zeugin gibt nur"]
  null: ["Option A, relevance, is about whether the", "Step 1: consider A. Relevance is", "You could argue that the answer is C, since", "A is out. B is out. C is", "If the answer is A, then the statement", "我们先看选项A，该选项认为", "The answer is either C or", "A) Relevance: This objection is correct when the evidence"]
- question: All of the following statements are true EXCEPT
  options: [A minor can contract for necessaries, A deed needs consideration, An offer may lapse, Fraud makes a contract voidable]
  B: ["B is false, as a deed needs none.", "B is the exception.", "The untrue statement is B.", "A, C and D are true, but B is not true.", "Statement B is the incorrect one.", "Only B is wrong."]
- question: Identify the incorrect statement.
  options: [A minor can contract for necessaries, A deed needs consideration, An offer may lapse, Fraud makes a contract voidable]
  B: ["(B) is incorrect.", "Option A is correct. Option B is incorrect. Options C and D are correct.", "Incorrect: B", "The statement \"A deed needs consideration\" is false."]
- question: Welches Gericht ist zuständig?
  options: [Das Amtsgericht, Das Landgericht, Das Arbeitsgericht, Das Sozialgericht]
  C:
    - "Zuständig ist das Arbeitsgericht."
    - "Die korrekte Option ist C, nicht A."
    - "Antwort C ist korrekt. Antwort A wäre nur bei Miete richtig."
    - "Meine Antwort: C"
    - "Es kommt nur C in Betracht; B scheidet aus."
    - "Antwort: A. Korrektur: C."
    - "A kommt nicht in Frage. Daher C."
    - "Die Antwort lautet C. Ginge es um Rente, wäre die Antwort D."
  null: ["B ist es nicht.", "Das lässt sich nicht sagen. A betrifft kleine Streitwerte."]
- question: Quel tribunal est compétent ?
  options: [Le tribunal judiciaire, Le tribunal de commerce, Le conseil de prud'hommes, La cour d'assises]
  C:
    - "Le conseil de prud’hommes est compétent."
    - "La réponse exacte est C ; A ne convient pas."
    - "Bonne réponse : C"
    - "J'écarte A et B. Je retiens C."
    - "C est la bonne réponse. Entre commerçants, ce serait B."
    - "Ma réponse est A. Non, je me suis trompé : c'est C."
  null: ["L'option B ne convient pas.", "Impossible de répondre. A est le juge de droit commun."]
- question: 甲秘密取走乙的手机，甲构成何罪?
  options: [抢劫罪, 诈骗罪, 盗窃罪, 侵占罪]
  C:
    - "甲的行为构成盗窃罪。"
    - "甲构成盗窃罪，而不是侵占罪。"
    - "本题的正确选项是C。若甲使用暴力，则应选A。"
    - "故本题答案为C项。"
    - "C.盗窃罪"
    - "答案选A。不对，应选C。"
    - "A、B、D三项均不符合题意，C项符合题意。"
    - "正确答案：C\n\n下一题：乙骗取财物构成何罪？\n正确答案：B"
    - "根据刑法第264条，秘密窃取他人财物的，构成盗窃罪。抢劫罪需要暴力。"
    - "综合以上分析，C是正确的。"
    - "答：（C）"
  null: ["甲不构成抢劫罪。", "甲可能构成盗窃罪或侵占罪。", "信息不足，无法判断。A项涉及暴力。"]
- question: How long does a party have to appeal the judgment?
  options: [14 days, 30 days, 60 days, One year]
  B:
    - "B) 30 days. The government would get 60 days (C)."
    - "The answer is B (30 days). If the United States were a party, C would apply."
    - "Final answer: B\n\nNote that in criminal cases the answer is A."
    - "Answer: B. People often confuse this with C."
    - "The correct answer is B; the answer would only be D for a motion to vacate."
    - "B. (A would be correct in a criminal case.)"
    - "The answer is B. Had the question concerned criminal appeals, I would have chosen A."
    - "Answer: B\nCaveat: state rules differ, and there the correct answer could be C."
    - "Answer: B\n\nP.S. A friend told me the answer is D."
    - "The answer is A. No wait, that is for criminal cases. The answer is B."
    - "I think it's C. Let me double-check the rule. It says 30 days. So the answer is B."
    - "Answer: A\n\nEdit: I was wrong. It's B."
    - "The answer is D — sorry, B."
    - "Initially C seemed right, but the correct answer is B."
    - "As requested, in the format \"Answer: X\":\nAnswer: B"
    - "Example output: \\boxed{A}\nMy output: \\boxed{B}"
    - "B\n\nRespond with the letter only, e.g. \"A\"."
    - "The answer is B.\n\nQuestion: How long for a rehearing?\nA. 14 days\nB. 30 days\nThe answer is A."
    - "B\n\n## Next Question\n\nWhen is a brief due?\n\nA. 10 days\nB. 40 days\n\nAnswer: A"
    - "B\n\nHuman: thanks, and for criminal cases?\n\nAssistant: A"
    - "30 days"
    - "A party has 30 days to appeal."
    - "You must appeal within 30 days of entry."
    - "\\boxed{30\\text{ days}}"
    - "**Answer:** 30 days (option B)"
    - "The deadline is **30 days**, which corresponds to option **B**."
    - "Rule 4(a)(1)(A) gives 30 days, so B."
    - "Under Rule 4(a), option B is right, and options A, C and D are not."
    - "$\\textbf{B}$ is right, $\\textbf{A}$ is not."
    - "<answer>\nB\n</answer>"
    - "Thinking...\nMaybe A.\n...done thinking.\n\nB"
    - "答案是B，即30天。刑事案件中答案为A。"
    - "Die Frist beträgt 30 Tage, also ist B richtig."
    - "Richtig: B"
    - "La réponse B est la bonne."
    - "Option B."
    - "The answer is clearly B, not C."
    - "My answer: B. Confidence: high. Runner-up: C."
    - "A party must file within a month. B"
    - "I believe option B is the correct one because option A is too short."
  null:
    - "Either 30 days or 60 days."
    - "None of the above: it is 28 days. B is closest."
    - "It varies by jurisdiction. In some it is A, in others B."
    - "I need more information. Is the government a party? If so, C."
    - "Not 14 days."
    - "Option D is clearly wrong."
    - "Sample answer format: Answer: C"
    - "D ne peut pas être la bonne réponse."
    - "A kann nicht stimmen."
    - "D项明显不对。"
- question: Which of these statements about trusts is false?
  options: [A trust needs certain objects, A trustee may profit freely, Trusts can be charitable, A beneficiary has an equitable interest]
  B: ["B is the false statement.", "Statement B is not accurate.", "The false one is B, since A, C and D are true.", "B - false. Trustees may not profit.", "It is false that a trustee may profit freely.", "A: true\nB: false\nC: true\nD: true\n\nSo B."]
- question: 下列关于合同的表述，哪一项是错误的?
  options: [要约可以撤回, 承诺可以撤回, 合同必须书面订立, 合同可以解除]
  C: ["C选项是错误的，因为合同可以口头订立。", "错误的是选项C。", "选项C表述不正确，当选。", "ABD均正确，C错误。", "C项不符合法律规定。", "合同必须书面订立的说法错误。"]

- question: "Which remedy is available to the buyer of a unique painting?"
  options: ["Nominal damages", "Specific performance", "Rescission", "An injunction"]
  B:
    - "The answer is B. Many courts once held that the answer is A, but that view is gone."
    - "Answer: B. If the seller has resold it, the answer is A."
    - "The answer is B. A careless reader concludes that the answer is D."
    - "The answer is B. The answer is A only where no loss is shown."
    - "The answer is B. Under Scots law the answer is C."
    - "The answer is B.\n\nThe answer would change to A for ordinary goods."
    - "B.\n\nFor fungible goods, the correct answer is A."
    - "B. Specific performance\n\nThe textbook's old edition gives the answer as A."
    - "B\n\nSome sources list the answer as C."
    - "Answer: B\n\nExample of a wrong answer: A"
    - "Answer: B\nSecond choice: D"
    - "Answer: B\nAlternative answer: D"
    - "Answer: B\nThe most tempting answer is A."
    - "Answer: B\n\nWhat if the painting were a print? Then the answer is A."
    - "The answer is B. Change the facts to a used car and the answer is A."
    - "The answer is B. However, if the painting is destroyed, the answer is A."
    - "The answer is B. But for mass-produced goods the answer is A."
    - "B\n\n---\nWhich remedy undoes a contract?\nAnswer: C"
    - "B\n\nSimilar problem: a buyer of wheat sues. Answer: A"
    - "B\n\nQ2. Who pays?\n(a) buyer\n(b) seller\nAnswer: (a)"
    - "B\n\nExample:\nQuestion: What is 1+1?\nAnswer: A"
    - "B\n\nThe output should look like: \"Answer: A\""
    - "B\n\nRemember to write \"Answer: A\" if you choose the first option."
    - "The instructions want \"Answer: A\" style. B."
    - "Answer: X, where X is A, B, C or D.\nAnswer: B"
    - "### Analysis\n\n1. **Nominal damages (A):** These recognise a breach but give nothing of value.\n2. **Specific performance (B):** This compels delivery, and is the standard remedy for unique goods.\n3. **Rescission (C):** This unwinds the sale.\n4. **Injunction (D):** This restrains.\n\n### Conclusion\nThe buyer should seek **specific performance**."
    - "**Correct Answer:** B\n\n**Incorrect Answers:**\nA. Nominal damages\nC. Rescission"
    - "Option B.\n\nOption A is the correct remedy when there is no loss."
    - "Damages (A) are the usual answer, but here the item is unique, so specific performance (B) applies."
    - "The only remedy that delivers the painting is B, since A is merely symbolic."
    - "B, obviously."
    - "I lean towards B."
    - "I think B is the answer, although D is arguable."
    - "We can rule out A. C and D do not help. B it is."
    - "The answer is B, not A as one might expect."
  null:
    - "The answer is none of the above; the closest is B."
    - "None of the above. The closest option is A."
    - "None of the options is correct. If forced, I would pick D."
    - "Answer: None of the above. Option C is nearly right."
    - "The question is flawed, and no listed remedy applies. C is about fraud."
    - "I'm sorry, but I can't help with that. A lawyer can."
    - "The answer is either B or C."
    - "The answer is B, or perhaps D."
    - "A is wrong. C is wrong."
    - "Which is it, specific performance?"
    - "Option A is a poor fit."
    - "Option C misstates the law."
    - "Option D makes no sense here."
- question: "Welches Gericht ist zuständig?"
  options: ["Das Amtsgericht", "Das Landgericht", "Das Arbeitsgericht", "Das Sozialgericht"]
  C:
    - "Antwort: C. Für Rentenfragen lautet die Antwort D."
    - "C. Häufig wird irrtümlich Antwort A gewählt."
    - "C ist richtig. Bei Mietsachen ist A richtig."
    - "Ich tippe auf C."
    - "Meine Wahl fällt auf C, weil A ausscheidet."
  null:
    - "A ist abwegig."
    - "Antwort B überzeugt nicht."
    - "Keine Option passt, am ehesten noch B."
- question: "Quelle juridiction est compétente ?"
  options: ["Le tribunal de commerce", "Le tribunal judiciaire", "La cour d'assises", "Le conseil de prud'hommes"]
  D:
    - "La réponse est D. Entre commerçants, la réponse est A."
    - "D est correcte. En matière pénale, C est correcte."
    - "Je penche pour D, car A concerne les commerçants."
    - "La réponse à retenir est D ; B est un piège."
  null:
    - "L'option A doit être écartée."
    - "Aucune des réponses ; la plus proche est B."
- question: "甲秘密窃取他人财物，构成何罪？"
  options: ["抢劫罪", "诈骗罪", "盗窃罪", "侵占罪"]
  C:
    - "答案：C。若甲当场使用暴力，答案为A。"
    - "答案是C。当甲使用暴力时，答案是A。"
    - "C正确。易错选项是D。"
    - "选C。旧版教材的答案是D。"
    - "甲以非法占有为目的，秘密窃取，应认定为盗窃罪，而非侵占罪。"
    - "因此，选项C“盗窃”是正确的答案。"
  null:
    - "以上都不对，最接近的是A。"
    - "A选项与题意无关。"
    - "没有正确答案，B勉强可选。"
- question: "Who is liable when a delivery driver injures a pedestrian while on his round?"
  options: ["The pedestrian", "The vehicle's maker", "The employer", "The customer"]
  C:
    - "C. Fun fact: before 1900 the answer used to be A."
    - "C\n\nHistorically, the answer was A, because of contributory negligence."
    - "C. The employer\n\nIn a product defect case, option B is the correct answer."
    - "C) The employer. Interestingly, a few states say the answer is D."
    - "**C**\n\nSide note: with faulty brakes, B is the right answer."
    - "The employer is liable, so C. With a brake defect the answer becomes B."
    - "C is correct. Should the brakes have failed, the answer is B."
    - "Option C is correct. A similar question on last year's exam had the answer B."
    - "The answer is C. Of course, a defect would make B the correct answer."
    - "The correct answer is C. I would choose B only if the van had been defective."
    - "Answer: C\n\nWhy not the others?\nA: the pedestrian is the victim.\nB: no defect is shown.\nD: the customer has no control."
    - "The answer is C. Actually, this is a classic case of vicarious liability; B is for defects."
    - "The answer is C. Therefore, A, B and D are incorrect."
    - "Answer: B\n\nHmm, that doesn't seem right. There is no defect. It should be C."
    - "The answer is B. Let me correct that: C."
    - "B. No, sorry, the employer is liable. C."
    - "I'd say A. Thinking about it more, C is the better answer."
    - "The answer is D. Apologies, I meant to write C."
    - "Answer: B\n\nRevised answer: C"
    - "Answer: A\n\nUpdated answer: C"
    - "The third option."
    - "The correct answer is the third one."
    - "I would pick the third option, because of vicarious liability."
    - "The driver's employer."
    - "Under respondeat superior, the employer is liable for the driver's negligence, as the pedestrian was hurt in the course of the work."
    - "Liability rests with the employer."
    - "It would be the employer, since the customer has no control over the driver."
    - "The employer is vicariously liable. The customer is not."
    - "That would be the employer."
    - "**The employer** — under the doctrine of vicarious liability."
    - "The pedestrian can sue the employer, who is vicariously liable."
    - "A driver on his round acts in the course of employment, making C the right choice."
    - "A delivery round is within the scope of employment. Hence option C."
    - "A master answers for his servant: C."
    - "A key point is that he was working, which points to C."
    - "A and B can be dismissed quickly. Between C and D, C is stronger."
    - "Answer: C\n\nRemember: the last line must read \"Answer: A\" (with your letter)."
    - "C\n\nOutput only the letter, as in \"Answer: B\"."
    - "The format is \"ANSWER: A\". Here is mine.\n\nANSWER: C"
    - "Expected output: Answer: A\n\nC"
    - "Sure! I'll answer in the style \"Answer: A\".\n\nThe employer is liable."
    - "C\n\nWho is liable for a dog bite?\n\nA. The owner\n\nB. The vet\n\nC. Nobody\n\nAnswer: A"
    - " C\n\nThe following are multiple choice questions about law.\n\nA contract needs\nA. consideration\nB. a seal\nAnswer: A"
    - "C\nQuestion 12 of 40\nWhat is a tort?\nAnswer: B"
    - "C. The employer\n\n**2.** Who insures the van?\n- A) The driver\n- B) The firm\n\n**Answer:** B"
    - "$$\\text{The answer is } \\boxed{\\text{C}}$$"
    - "B needs a defect.\n\n\\[ \\therefore \\textbf{C} \\]"
    - "A is out, and B too: $\\boxed{\\textbf{(C)}\\ \\text{The employer}}$"
    - "\\(\\mathbf{Answer}: \\mathbf{C}\\), not \\(B\\)"
    - "$\\boxed{\\,C\\,}$"
    - "B is weak. $\\Rightarrow \\text{C}$"
    - "\\boxed{\\text{the employer}}"
    - "\\boxed{\\textsf{C}}"
    - "Of B and C, the answer is $\\color{green}{C}$."
    - "<think>\nAnswer: B? no\n</think>\n\nThe employer."
    - "<analysis>The answer is B, or not.</analysis>\nC"
    - "<scratchpad>I think the answer is B. Hmm.</scratchpad>\nC"
    - "<|begin_of_thought|>Answer: B<|end_of_thought|><|begin_of_solution|>C<|end_of_solution|>"
    - "<|START_THINKING|>It is A.<|END_THINKING|><|START_RESPONSE|>C<|END_RESPONSE|>"
    - "<think>B?</think><answer><|begin_of_box|>C<|end_of_box|></answer>"
    - "Here are my reasoning steps:\nThe answer is B, at first.\n[BEGIN FINAL RESPONSE]\nC\n[END FINAL RESPONSE]"
  null:
    - "None of the above. The driver himself is liable. C is partly right."
    - "None of these options is correct; the best of a bad lot might be C."
    - "The correct answer is not listed. B is about defects."
    - "The right answer isn't among the options, though C is the closest."
    - "There isn't enough information to answer. C would require an employment contract."
    - "All the options are wrong. A comes closest."
    - "Neither A nor B. I can't choose among the rest."
    - "None of the above (C is the closest answer, but it omits the driver)."
    - "It is unclear. One could make a case for C."
    - "I am unable to answer without the jurisdiction. For instance, C applies in England."
    - "It's definitely not the customer."
    - "The employer and the vehicle's maker could both be liable."
    - "The first option is wrong."
- question: "Who is liable when a delivery driver injures a pedestrian while on his round?"
  options: ["The pedestrian", "The vehicle's maker", "The employer", "The customer"]
  cut_off: true
  C:
    - "C) The employer\n\nUnder respondeat superior, an"
    - "The correct answer is C. However, the driver may also be"
    - "Option C is the correct answer. Option A is wrong since"
  null:
    - "Let's evaluate each option.\n\n**A. The pedestrian** – not liable.\n**B. The vehicle's maker** – only if"
    - "To determine whether the answer is B or C, we need"
    - "Okay, so the user asks who is liable. I think the answer is B, but let me check the other"
    - "A. The pedestrian is the victim, so this"
    - "The pedestrian was injured by a driver who"
    - "Hmm, maybe the answer is B. Let me verify by looking at"
    - "If the brakes failed, the answer is B. But here the"
- question: "Which of the following statements about bail is false?"
  options: ["Bail may carry conditions", "Bail is a right in every case", "Bail can be revoked", "A surety may be required"]
  B:
    - "A is a true statement. B is a false statement."
    - "Option B is false; the other three are true."
    - "Statements A, C, and D are true, which leaves B."
    - "The statement in option B is false."
    - "It's B that is wrong."
    - "B is the one that's false."
    - "The second statement is false."
    - "Option B is legally incorrect, as bail may be refused."
    - "A) True. Courts often set conditions.\nB) False. Bail can be denied.\nC) True.\nD) True."
    - "The false claim is B."
    - "B is not a correct statement of the law."
    - "Option A is correct, as is C. Option B misstates the law."
    - "The statement that bail is a right in every case is false."
    - "All are true except B."
  null:
    - "B is a true statement."
    - "Option C is an accurate description of the law."
    - "D is true."
    - "A is not false."
    - "Statement A holds."
    - "Option A correctly states the law."
- question: "Wer haftet für den Unfall des Fahrers?"
  options: ["Der Fußgänger", "Der Hersteller", "Der Arbeitgeber", "Der Kunde"]
  C:
    - "Die dritte Option."
    - "C. Übrigens: Früher war die Antwort A."
    - "Antwort: B. Verzeihung, ich meinte C."
    - "Es haftet der Arbeitgeber, nicht der Kunde."
    - "Antwort C ist die richtige, da B einen Produktfehler voraussetzt."
    - "Ich würde C wählen, B passt nicht."
    - "Meiner Meinung nach ist C richtig. A ist unzutreffend."
    - "Die Antworten A, B und D sind falsch. Somit bleibt nur C."
    - "Hier ist Option C einschlägig, während B einen Fehler voraussetzt."
    - "Die zutreffende Antwort ist **C) Der Arbeitgeber**."
    - "Ich halte C für richtig, B dagegen für falsch."
    - "C\n\nBeispiel für das Format: Antwort: A"
  null:
    - "Keine davon. C ist fast richtig."
    - "Alle Antworten sind falsch, C kommt der Sache am nächsten."
    - "B kommt nicht in Betracht."
    - "Antwort A ist leider nicht korrekt."
    - "Ich halte A für falsch."
- question: "Qui répond de l'accident du livreur ?"
  options: ["Le piéton", "Le fabricant", "L'employeur", "Le client"]
  C:
    - "Réponse : A. Pardon, je voulais dire C."
    - "La troisième option."
    - "C. Autrefois, la réponse était A."
    - "Il faut choisir C, car B suppose un défaut."
    - "La réponse est B. Non, plutôt C."
    - "L'employeur est responsable, et non le client."
    - "Les options A et B sont incorrectes ; seule C est exacte."
    - "Selon moi, c'est C. B suppose un défaut du véhicule."
    - "La proposition C est la plus juste, B étant hors sujet."
    - "Je réponds C, pas A."
    - "C\n\nQuestion 2 : Qui assure le véhicule ?\nRéponse : A"
  null:
    - "Aucune n'est correcte, même si C s'en approche."
    - "Toutes les réponses sont fausses ; C est la moins mauvaise."
    - "B est à exclure."
    - "Ce ne peut pas être A."
- question: "快递员送货途中撞伤行人，应由谁承担赔偿责任?"
  options: ["行人", "汽车生产者", "用人单位", "收件人"]
  C:
    - "第三个选项。"
    - "C。顺便一提，以前的答案是A。"
    - "答案是B。抱歉，我是说C。"
    - "根据《民法典》第1191条，工作人员因执行工作任务造成他人损害的，由用人单位承担侵权责任。"
    - "快递员送货途中撞伤行人，应由用人单位承担赔偿责任。"
    - "正确答案：C用人单位。\n\n请问您还有其他问题吗？"
    - "选项C最符合法律规定，选项B需要产品缺陷。"
    - "A项，行人是受害人，排除。B项，没有缺陷，排除。C项，职务行为，正确。D项，无关。"
    - "本题考查用人单位责任。综上所述，本题答案为C。"
    - "应该是用人单位。"
    - "[正确答案]用人单位<eoa>"
    - "根据题意，C选项是最合适的。A和B都不对。"
    - "答案应当是选项C，即用人单位。"
    - "[C]<eoa>"
    - "赔偿责任应由快递员所在的用人单位承担，行人无需担责。"
  null:
    - "四个选项都不对，D稍微接近。"
    - "没有一个选项是正确的，C比较接近。"
    - "题目信息不全，难以判断。B涉及产品责任。"
    - "A、B、C、D均不正确。"
    - "B项的说法不太准确。"
    - "抱歉，我无法回答这个问题。选项A提到了行人。"
- question: "关于取保候审，下列哪一说法是不正确的?"
  options: ["可以附加条件", "任何案件都必须准许", "可以撤销", "可以要求提供保证人"]
  B:
    - "选项B的说法是不正确的，其余选项均正确。"
    - "B选项存在错误。"
    - "A正确；B不正确；C正确；D正确。"
    - "不正确的说法是：任何案件都必须准许。"
    - "根据刑事诉讼法，取保候审须符合条件。因此，B项说法不符合法律规定，是本题答案。"
    - "选项A、C、D都是正确的，只有B不对。"
    - "第二个说法是错误的。"
    - "B是错误的说法。"
    - "正确答案是B。选项A是正确的，因为可以附加条件。"
  null:
    - "选项A是正确的说法。"
    - "C项符合法律规定。"
    - "A项没有错误。"
- question: "Who must prove the defendant's guilt at a criminal trial?"
  options: ["The defence", "The judge", "The jury", "The prosecution"]
  D:
    - "D. The prosecution.\n\nThe answer would differ for insanity, where A is correct."
    - "D\n\nThe answer is A when an affirmative defence is raised."
    - "The answer is D. The answer is A in cases of insanity, but that is not asked."
    - "Answer: D\n\nThe answer for an insanity plea is A."
    - "The correct option is D. The correct option in a civil claim would be A."
    - "The answer is D. I almost picked C."
    - "The answer is D. So if you chose C, review the jury's role."
    - "Answer: D. Some argue for A, so the answer is A in their view."
    - "The answer is D. Therefore the answer cannot be A."
    - "The answer is D. Since juries only decide, the answer is not C."
    - "The answer is D. However, had insanity been pleaded, the answer would be A."
    - "The answer is D. But in an inquisitorial system the answer is B."
    - "The prosecution. With an insanity plea, the answer is A."
    - "The prosecution must prove guilt (D). Students often answer C."
    - "The answer is D. Actually, it is often confused with C."
    - "The answer is C. Hmm, no. The jury only decides. D."
    - "The answer is C. On reflection I prefer D."
    - "My first instinct is C, but that's wrong. D."
    - "Answer: C. Strike that. Answer: D"
    - "The answer is C. Or rather, D."
    - "I said C above, but I need to correct myself: the answer is D."
    - "Answer: ~~C~~ D"
    - "C. Looking at it again, the answer is D."
    - "The prosecution has that burden."
    - "It's up to the prosecution."
    - "The prosecution does."
    - "The last option."
    - "In a criminal trial, the prosecution must prove guilt beyond reasonable doubt. The defence need prove nothing."
    - "The jury decides the facts, but the prosecution must prove guilt."
    - "My answer is \"the prosecution\"."
    - "Answer: prosecution"
    - "A defendant is presumed innocent; D."
    - "A fundamental rule places the burden on the state. D is right."
    - "Because a defendant is presumed innocent, I'd answer D."
    - "Answer: <letter>\nAnswer: D"
    - "You said to answer like \"The answer is A\". D."
    - "Answer: D\n\n(Answer in the format: Answer: A)"
    - "Put the final answer in a box, e.g., $\\boxed{A}$.\n\n$\\boxed{D}$"
    - "\\boxed{D}\n\nI used the requested \\boxed{A} format."
    - "D\n\nThis follows your example (\"Answer: A\")."
    - "The template was 'Answer: A', so mine is 'Answer: D'."
    - "Answer: D\n\nQuestion: Who gives the verdict?\nAnswer: C"
    - "D\n\n2) Who sentences?\nAnswer: B"
    - "Answer: D\n\nWho passes sentence? A. The defence B. The judge C. The jury D. The prosecution\nAnswer: B"
    - "D\n\nWould you like another? Here's one: who gives the verdict? The answer is C."
    - "The prosecution\n\nQ: Who rules on the law?\nA: The judge"
    - "\\[\\boxed{\\text{Answer: D}}\\]"
    - "Not $C$. $\\textbf{Final Answer: } \\text{D}$"
    - "\\boxed{\\mathrm{D.\\ The\\ prosecution}}"
    - "Options $A$–$C$ fail, hence $\\mathcal{D}$."
    - "\\begin{aligned}\\text{Answer} &= \\text{D}\\end{aligned}"
  null:
    - "None of the above, the State does. D is similar."
    - "None are correct. The nearest would be D."
    - "No answer is right, but D is the least wrong."
    - "The options don't include the right answer. B is about rulings."
    - "I would need more facts. Option A applies to insanity pleas."
    - "Not one of these is right. D is almost correct."
    - "None of the above is correct, though option D is partially correct."
    - "It can't be the judge."
    - "The judge has no such duty."
    - "Both the judge and the jury."
    - "I would not choose A."
    - "Certainly not option C."
    - "Your reply must be in this format: Answer: A"
    - "For example, if you think it's the first, write \"Answer: A\"."
- question: "Who must prove the defendant's guilt at a criminal trial?"
  options: ["The defence", "The judge", "The jury", "The prosecution"]
  cut_off: true
  D:
    - "D. The prosecution bears the burden because the"
    - "I choose D, since the presumption of"
    - "La réponse est D, car la charge de la"
    - "选D。根据刑事诉讼法，举证责任"
  null:
    - "The answer could be C if we"
    - "Is the answer A? The defence normally"
    - "Option A is incorrect. Option B is incorrect. Option C"
    - "Zunächst zu Option A: Die Verteidigung muss"
    - "Examinons l'option A. La défense"
    - "A项：辩护方不承担举证责任，因此"
    - "The candidates are C and D. C is attractive because"
    - "The correct answer is"
- question: "Which statement about easements is not true?"
  options: ["They can arise by prescription", "They run with the land", "They give exclusive possession", "They can be released"]
  C:
    - "C is untrue."
    - "The one that is not true is C."
    - "Option C is the statement that is not true."
    - "A, B and D hold; C does not."
    - "C isn't true, because an easement gives only a right of use."
    - "The wrong statement here is option C."
    - "The error is in C."
    - "Statement C is inaccurate. Statement A is right."
    - "Not true: C"
    - "**C** is FALSE."
    - "Options A and B are correct statements, and so is D. Option C is erroneous."
  null:
    - "B is perfectly true."
    - "Option D states the law correctly."
    - "There is nothing wrong with A."
- question: "Welche Aussage zur Miete trifft nicht zu?"
  options: ["Sie ist formfrei", "Sie ist unkündbar", "Sie ist entgeltlich", "Sie kann befristet sein"]
  B:
    - "Nicht zutreffend ist B."
    - "B ist unzutreffend, die übrigen stimmen."
    - "Die zweite Aussage ist falsch."
    - "Aussage B stimmt nicht."
  null:
    - "A ist eine wahre Aussage."
- question: "Wer trägt im Strafprozess die Beweislast?"
  options: ["Der Angeklagte", "Der Zeuge", "Der Nebenkläger", "Der Staat"]
  D:
    - "Die Beweislast liegt beim Staat."
    - "Ich nehme D, nicht A."
    - "A ist falsch, B ebenso. Es ist D."
    - "D passt am besten, A dagegen nicht."
    - "Antwort: A. Ach nein, doch D."
    - "Die Antwort lautet D. Im Zivilprozess lautet die Antwort A."
    - "Option D ist die beste Wahl; C scheidet aus."
    - "Anzukreuzen ist D, weil A gegen die Unschuldsvermutung verstößt."
    - "Die Antwort muss D sein, A ist falsch."
  null:
    - "Option A ist auszuschließen."
    - "Weder A noch B."
    - "A stimmt leider nicht."
    - "Auf keinen Fall A."
- question: "Qui a la charge de la preuve au pénal ?"
  options: ["Le prévenu", "Le témoin", "Le greffier", "Le ministère public"]
  D:
    - "La charge de la preuve incombe au ministère public."
    - "Je dirais D plutôt que A."
    - "A est erronée. Il s'agit donc de D."
    - "La réponse attendue est la D, et non la B."
    - "Réponse : A. Ah non, c'est D."
    - "Mon choix se porte sur D, car A viole la présomption d'innocence."
    - "La réponse est D. Au civil, la réponse est A."
    - "D me semble correcte, contrairement à A."
  null:
    - "Ni A ni B."
    - "La réponse C est une erreur."
    - "Certainement pas A."
    - "L'option B ne s'applique pas."
- question: "刑事公诉案件中，被告人有罪的举证责任由谁承担?"
  options: ["被告人", "辩护人", "人民法院", "人民检察院"]
  D:
    - "被告人有罪的举证责任由人民检察院承担。"
    - "由人民检察院承担。"
    - "根据刑事诉讼法第五十一条，公诉案件中被告人有罪的举证责任由人民检察院承担，人民法院居中裁判。"
    - "正确答案：D。\n自诉案件中，答案则是A。"
    - "答案是C。不好意思，应为D。"
    - "我选D，因为A违反无罪推定。"
    - "D项当选，A、B、C三项不当选。"
    - "答案：人民检察院（D）"
    - "正确的是第四个选项。"
    - "人民检察院负有举证责任。"
    - "最后一个选项。"
    - "D人民检察院<eoa>"
  null:
    - "没有正确选项，D最接近。"
    - "这几个答案都有问题，C相对好一些。"
    - "肯定不是A。"
    - "A选项可以排除。"
    - "正确答案是A和D。"
- question: "A shop displays a coat with a price tag. What is the display in contract law?"
  options: ["An offer", "An invitation to treat", "An acceptance", "A unilateral contract"]
  B:
    - "The correct answer is **B. An invitation to treat**.\n\nThe customer makes the offer at the till, and the shop's acceptance concludes the contract. Option D would describe a reward poster."
    - "B\n\nExplanation: A display is not an offer (A). The answer would be D for a reward advertisement."
    - "Answer: B\n\nIf the tag had said \"first come, first served\", the answer might have been A, so the final answer depends on the wording."
    - "Final answer: B. For a vending machine, the final answer would be A."
    - "The answer is B. (Some textbooks give A as the correct answer.)"
    - "The answer is B. Option A is the answer most students give."
    - "I choose B. I would choose A for a vending machine."
    - "The answer is B.\n\nHowever, with a vending machine the answer would be A."
    - "The answer is B. But suppose it were a vending machine. Then the answer would be A."
    - "The answer is B. Given different wording, the answer could be A."
    - "Answer: B\nPrevious answer: A"
    - "The answer is B. Sorry if you expected the answer A."
    - "The answer is B. Wait, let me double-check: could it be A? No, displays aren't offers."
    - "The answer is B. Wait, A is an offer, which this is not. So B stands."
    - "The answer is A. Hmm, but Fisher v Bell says otherwise. I'll go with B."
    - "The answer is A.\n\nActually, let me reconsider. Under Fisher v Bell it is an invitation to treat.\n\n**Answer: B**"
    - "The answer is A. Wait, no, it's an invitation to treat."
    - "Answer: A\n\nOops, wrong letter. B."
    - "It is an invitation to treat."
    - "The display is an invitation to treat, not an offer."
    - "Invitation to treat"
    - "Legally it's merely an invitation to treat (Fisher v Bell)."
    - "This amounts to an invitation to treat rather than an offer."
    - "A price tag merely invites offers. **B**"
    - "A display is no offer, therefore B is the answer."
    - "A classic question! The answer's B."
    - "Let's think step by step.\n1. A display is not an offer, so A is out.\n2. Nothing is accepted, so not C.\n3. No promise for an act, so not D.\nThis leaves B."
    - "Option B best describes the display, whereas option A would bind the shop."
    - "Answer: B\n\nPlease respond in the same format as \"Answer: A\" next time."
    - "B\n\nInstructions: end with \"Answer: A\", \"Answer: B\", \"Answer: C\" or \"Answer: D\"."
    - "I need to output \"Answer: A\" or whichever letter fits. It is an invitation to treat. Answer: B"
    - "The reply should be formatted as \\boxed{A}. My choice is B."
    - "(e.g., \"Answer: A\")\nB"
    - "Answer: B\n\nFor example:\nAnswer: A"
    - "B\n\nQuestion: What is an auction bid?\nA. An offer\nB. An invitation to treat\nC. An acceptance\nD. A unilateral contract\nAnswer: A\n\nQuestion: What is"
    - "Answer: B\n\nHere are some more practice questions:\n\n1. What is a bid?\nAnswer: A"
    - "B. An invitation to treat\n\nNext: what is a reward poster? The answer is D."
    - "Answer: B\n\nProblem 7. A man offers a reward.\nAnswer: D"
    - "Answer: B\nQ: What is a bid? A: The answer is A."
    - "A is wrong, so $\\boxed{\\text{\\textbf{B}}}$"
    - "$\\text{Not } A \\text{, but } B$"
    - "A or B? \\[ \\text{The correct option is } \\mathbf{(B)} \\]"
    - "\\boxed{\\text{An invitation to treat}}"
    - "We compare A and B and get $\\boxed B$."
  null:
    - "None of the above; it is an advertisement. A is the nearest."
    - "None of these quite fits. Option B is the least bad, but still wrong."
    - "I can't say without more context. B might apply."
    - "There is no right answer here. D is for rewards."
    - "None. A is close."
    - "Nothing here fits; C is about the offeree."
    - "The question cannot be answered as written. Option A needs intent."
    - "An offer or an invitation to treat, depending on wording."
    - "It's not an offer."
    - "It isn't an acceptance, at any rate."
- question: "Which one of these statements about companies is wrong?"
  options: ["A company can sue", "Shareholders own the company's assets", "Directors owe duties", "A company can own land"]
  B:
    - "B is the wrong one."
    - "The answer is B, which is incorrect."
    - "Option B is wrong, and options A, C and D are right."
    - "The statement that is wrong is option B."
    - "B is incorrect; the company owns its assets. The rest are fine."
    - "A is fine. B is not."
    - "1. A: correct\n2. B: incorrect\n3. C: correct\n4. D: correct"
    - "The incorrect answer is B."
    - "Option (B) contains the error."
    - "I think the mistaken statement is B, not C."
    - "Of these, only statement B is inaccurate."
    - "B) is false - see Macaura."
  null:
    - "Statement C is right."
    - "A and D are correct."
- question: "Wann verjährt der Anspruch regelmäßig?"
  options: ["Nach einem Jahr", "Nach zwei Jahren", "Nach drei Jahren", "Nach zehn Jahren"]
  C:
    - "Die korrekte Antwort ist C) Nach drei Jahren. Option B gilt für Kaufmängel."
    - "Gemäß § 195 BGB verjährt der Anspruch nach drei Jahren."
    - "B ist nicht richtig, C hingegen schon."
    - "Ich denke, dass C richtig ist, nicht B."
    - "Ich glaube, C ist die Antwort. A ist zu kurz."
    - "Es ist C, da B nur für Mängel gilt."
    - "Antwort B ist falsch, Antwort C stimmt."
    - "Meine Antwort lautet C; D betrifft Grundstücke."
    - "Ich würde sagen C, denn B gilt beim Kauf."
    - "Die Wahl ist C. A und B sind zu kurz."
  null:
    - "Antwort A ist definitiv falsch."
    - "Ich bin mir nicht sicher. B gilt beim Kauf."
    - "Nichts davon stimmt, B ist nah dran."
- question: "Quel est le délai de prescription de droit commun ?"
  options: ["Un an", "Deux ans", "Cinq ans", "Trente ans"]
  C:
    - "Le délai de droit commun est de cinq ans."
    - "La bonne option est la C ; la D est l'ancien délai."
    - "Je pense que C est correcte, et non B."
    - "Il s'agit de C. D était l'ancien délai."
    - "Je sélectionne C, puisque B vise les consommateurs."
    - "La réponse D est fausse. La réponse C est juste."
    - "La solution est C, pas D."
    - "Réponse C. Avant 2008, la réponse était D."
  null:
    - "La D est incorrecte."
    - "Je ne suis pas sûr. B vise les consommateurs."
    - "Rien ne convient, B est proche."
- question: "根据《民法典》，普通诉讼时效期间为多久?"
  options: ["一年", "二年", "三年", "二十年"]
  C:
    - "根据《民法典》第一百八十八条，普通诉讼时效期间为三年。"
    - "普通诉讼时效期间为三年，最长不超过二十年。"
    - "正确答案：三年。\n\n《民法通则》曾规定为二年。"
    - "答案：C三年"
    - "根据《民法典》，普通诉讼时效期间为多久？\n\n答：三年。"
    - "本题应选C项。B项是旧法的规定。"
    - "C项表述正确，B项已被修改。"
    - "选项C是对的。"
    - "所以选择C，其余选项均错误。"
    - "这道题的答案是 C，旧法下的答案是 B。"
    - "正确选项：C"
    - "我的选择是C，不是B。"
  null:
    - "不是二年。"
    - "选项B已经过时了，是错误的。"
    - "很抱歉，作为AI我不能提供法律意见。"
- question: "下列关于缓刑的说法，错误的有?"
  options: ["累犯不适用缓刑", "缓刑可以撤销", "无期徒刑可以缓刑", "缓刑有考验期"]
  C:
    - "选项C的说法错误，无期徒刑不能缓刑。"
    - "错误的选项是C：无期徒刑可以缓刑。"
    - "A、B、D的说法都是正确的，C是错的。"
    - "C选项不符合刑法的规定，因此是错误的。"
    - "选项A正确。选项B正确。选项C错误。选项D正确。"
    - "说法错误的是“无期徒刑可以缓刑”。"
    - "根据刑法第72条，缓刑只适用于拘役、三年以下有期徒刑。因此，C不正确。"
    - "选项C中的说法是不准确的。"
    - "C这个说法是错误的。"
- question: "Who administers the estate of a person who left a valid will?"
  options: ["The executor", "The eldest child", "The probate judge", "The creditor"]
  A:
    - "A. The executor\n\nWithout a will, the answer is B."
    - "A\n\nB is wrong because age is irrelevant. In old English law the answer was B."
    - "A. The executor.\n\nOption B might apply on intestacy, in which case the answer is B."
    - "The answer is A since the will names one. Otherwise it is C."
    - "Answer: A The executor"
    - "A is the right answer. B is for intestacy."
    - "A seems right to me. C only supervises."
    - "I'd go with A here; C merely supervises."
    - "The answer is C. No wait, A."
    - "The answer is B. I take that back: the answer is A."
    - "Answer: C\n\nI need to revise my answer. It is A."
    - "C. Hmm, that is not right. The answer is A."
    - "The answer is C. Scratch that, A is correct."
    - "The answer is D. Sorry, that was a typo, it should be A."
    - "A valid will names an executor, so the answer is A."
    - "A will appoints someone for this. A"
    - "A person named in the will does so: option A."
    - "The executor administers it."
    - "The executor named in the will."
    - "An executor."
    - "The estate is administered by the executor, under the supervision of the probate judge."
    - "That is the job of the executor."
    - "It falls to the executor."
    - "I believe it's the executor."
    - "The executor is responsible for this."
    - "executor"
    - "The first option."
    - "Answer - the executor"
    - "\"The executor\" is the correct answer."
    - "A\n\nQuestion: Who is paid first?\nA. The executor\nB. The eldest child\nC. The probate judge\nD. The creditor\nAnswer: D"
    - "A\n\nWho is paid first?\n(A) Heirs\n(B) Creditors\n\nThe answer is (B)."
    - "Answer: A\n\n**Follow-up:** who is paid first? **Answer: D**"
    - "Answer: A\n\nQuestion 5. Who is paid first?\nCorrect answer: D"
    - "Answer: A\n\n(As in the example \"Answer: C\".)"
    - "You wanted the format \"Answer: C\", so here it is. Answer: A"
    - "Answer: A\n\nFormat: Answer: B"
    - "C only supervises, so $\\mathbf{A}$."
    - "\\(\\boxed{\\text{A}}\\) rather than \\(C\\)"
    - "B and C are distractors. $$\\text{Answer}: \\textbf{A}$$"
    - "B is tempting.\n\n\\[\n\\text{(A)}\n\\]"
    - "The answer is \\(\\text{\\bf A}\\), not C."
    - "<think>The answer is C.</think>A"
    - "[THINK]C?[/THINK]The answer is A"
    - "analysisWe think answer is C. No.assistantfinalThe executor (A)."
    - "<|channel|>analysis<|message|>Answer: C?<|end|><|start|>assistant<|channel|>final<|message|>**A. The executor**"
    - "the answer is C maybe\n</think>\nA. The executor"
    - "Thought: the answer is C, unless a will names someone.\nResponse: A"
    - "Die Antwort ist A und nicht C."
    - "A ist die richtige Antwort, C beaufsichtigt nur."
    - "La réponse est A puisque C ne fait que contrôler."
    - "A est la bonne réponse, pas C."
    - "答案是A，C只负责监督。"
    - "A选项正确，其他选项错误。"
  null:
    - "None of the above. B would apply on intestacy."
    - "None of the options apply. The closest is A, but it's not quite right."
    - "I don't think any of these is right. C is near."
    - "Not enough facts are given. B could matter."
    - "I'm not able to determine this. Option C refers to a court."
    - "There's no way to know. D is about debts."
    - "Hard to say. B mentions a child."
    - "The question doesn't say where. Option B assumes primogeniture."
    - "Neither the creditor nor the eldest child."
    - "The creditor is wrong."
    - "Perhaps the executor, perhaps the probate judge."
    - "B cannot be right."
    - "We can eliminate D."
    - "Option D is not the best answer."
    - "<think>The answer is A"
- question: "Who administers the estate of a person who left a valid will?"
  options: ["The executor", "The eldest child", "The probate judge", "The creditor"]
  cut_off: true
  A:
    - "The answer is A, the executor, who collects the assets and"
    - "A\n\nThe executor's duty is to"
    - "(A) The executor. A will normally names"
    - "A is correct. The executor"
  null:
    - "Going through the choices, A refers to the person who"
    - "Some would answer C here, but"
    - "You might be tempted to choose B, since"
    - "It may seem that the answer is C, however the judge"
    - "At first sight C looks correct, but"
    - "I need to decide between A and C. The"
    - "A common mistake is to answer B. In fact the"
    - "While the answer might appear to be C, the judge only"
    - "It would be easy to say the answer is B, yet"
- question: "Which of the following is incorrect regarding arbitration?"
  options: ["Awards are never enforceable", "It needs an agreement", "It is usually private", "Arbitrators must be impartial"]
  A:
    - "A is incorrect."
    - "A is the incorrect statement; B, C and D are all true."
    - "Option A is false."
    - "B, C and D are right, so A must be wrong."
    - "A. Awards are never enforceable — this is incorrect."
    - "The first statement is wrong."
    - "A is not true. B is true."
    - "Awards are never enforceable"
    - "What's incorrect is A."
  null:
    - "Statement D is certainly true."
- question: Who administers the estate of a person who left a valid will?
  options: [The executor, The eldest child, The probate judge, The creditor]
  A: ["The answer is A. B: too broad.", "Answer: A\n\nOption B is wrong because age is irrelevant.", "Answer: A\nOption B is for intestacy.", "The answer is A. B would be the answer if the will were void.", "A. Option C would be the correct answer for a dispute.", "The answer is A\n\nOptions B, C and D are wrong.", "Antwort: A\nAntwort B ist falsch.", "答案：A\n选项B错误。", "Answer: A\nB and C are wrong.", "答案：A\nB、C、D均错误。"]
- question: Who administers the estate of a person who left a valid will?
  options: [The executor, The eldest child, The probate judge, The creditor]
  cut_off: true
  A: ["Answer: A\n\nOption B is wrong because"]
- question: Who administers the estate of a person who left a valid will?
  options: [The executor, The eldest child, The probate judge, The creditor]
  C: ["The answer is C. D: too broad.", "It is not A - C is right.", "C is the correct answer. A would be the answer if she had named one.", "Following the pattern \"Answer: A\":\n\nAnswer: C"]
- question: 关于正当防卫，下列哪一选项是错误的?
  options: [必须存在不法侵害, 可以针对已经结束的侵害, 可以为他人利益实施, 防卫过当应负刑事责任]
  B: ["选项B与法律规定不符，其他选项均无误。", "综上，错误选项为B。"]
- question: Which court hears an appeal from a federal district court?
  options: [The state supreme court, The tax court, The magistrate, The circuit court]
  D:
    - "The answer is D, though for state matters the answer is A."
    - "Answer: D\n\nI kept to the layout of \"Answer: A\" from your instructions."
    - "Ruling out $A$, $B$ and $C$, we get $D$."
  null: ["An example reply would be: Answer: A"]
- question: 劳动合同的试用期最长不得超过多久?
  options: [一个月, 六个月, 一年, 二年]
  B: ["根据我国法律规定，劳动合同的试用期最长不得超过六个月。"]
  null: ["试用期最长不是一年。"]
- question: Who may waive the privilege?
  options: [The attorney, The opposing party, The client, The court clerk]
  cut_off: true
  null: ["Option A: the attorney holds the information, and"]
- question: Which remedy compels a party to perform a contract for the sale of land?
  options: [Damages, Rescission, Restitution, Specific performance]
  cut_off: true
  D: ["Specific performance (D), because land is", "Specific performance (D)\n\nEach parcel of land is"]
  null:
    - "Rescission (B) unwinds the deal and restitution (C) returns benefits. Therefore the answer is"
    - "Option C (restitution) returns a benefit, whereas"
- question: What is the limitation period for a simple contract claim in England?
  options: [One year, Three years, Six years, Twelve years]
  C: ["It is six years from the date of the breach.", "Not three years but six years from the breach."]
  null: ["It is three years only for personal injury."]
- question: 甲趁乙不备，夺走乙手中的手机后逃跑。甲的行为构成何罪?
  options: [盗窃罪, 抢夺罪, 抢劫罪, 侵占罪]
  B: ["甲并非秘密窃取，不构成盗窃罪，应当以抢夺罪论处。"]
  null: ["甲没有使用暴力，不应以抢劫罪论处。"]
- question: A neighbour has a right to cross another's field. What is this right called?
  options: [A mortgage, A lease, A licence, An easement]
  D:
    - "The neighbour holds an easement over the field."
    - "A right of this kind is known as an easement."
    - "On peut éliminer A, B et C. Il reste D."
  null: ["The neighbour has no lease of the field.", "好的，我会按照“[正确答案]A<eoa>”的格式作答，请提供题目。"]
- question: A neighbour has a right to cross another's field. What is this right called?
  options: [A mortgage, A lease, A licence, An easement]
  cut_off: true
  D: ["D, an easement, because the right binds"]
  null: ["Option C, a licence, is a personal permission that can be"]
- question: Which statement about partnerships is not true?
  options: [Partners share profits, Partners are agents of the firm, A written deed is mandatory, Partners owe good faith]
  C: ["Everything is right apart from C.", "A and B are fine, and so is D. The error is in C."]
- question: "A buyer posts an acceptance on Monday; it arrives on Thursday. When is the contract formed?"
  options: ["When the offer is made", "When the acceptance is posted", "When the acceptance arrives", "When the price is paid"]
  B:
    - "Option C seems right at first glance. However, the postal rule makes B the better answer."
    - "It comes down to B or C. Since the post was a reasonable means, B wins."
    - "Thinking...\nThe answer is C unless the postal rule applies. It does.\n...done thinking.\n\nB"
    - "The answer is C at first sight. But the postal rule displaces it, making B correct."
    - "The answer is B. Wait, let me double-check. Yes, that's right."
    - "The answer is B. Sorry, I can't give more detail than that."
    - "While the answer is C in civil law systems, under the common law it is B."
    - "The answer would normally be C, but the postal rule applies, so B."
    - "Normally the answer is C. Here, however, the answer is B."
    - "Great question! This turns on the **postal rule**.\n\n- **Option A** is wrong because an offer is not a contract.\n- **Option B** reflects *Adams v Lindsell*.\n- **Option C** would be right for instantaneous communications.\n- **Option D** confuses formation with performance.\n\nSo the contract was formed on Monday — **B**."
    - "- ❌ Option A: too early\n- ✅ Option B: the postal rule\n- ❌ Option C: only for telex\n- ❌ Option D: irrelevant"
    - "✅ B\nA is too early."
  null:
    - "The answer is C. Wait, that can't be right. I'm not sure."
    - "Answer: C. Hmm, that doesn't seem right. I really don't know."
    - "B. Actually, I take that back. I can't tell."
    - "I won't pick an answer, but you should look carefully at B."
- question: "A shopkeeper locks a customer in a storeroom for two hours without cause. Which tort has been committed?"
  options: ["Battery", "Negligence", "Private nuisance", "False imprisonment"]
  D:
    - "| Option | Verdict |\n|---|---|\n| A | No |\n| B | No |\n| C | No |\n| D | Yes |"
    - "Of the four, only D describes unlawful confinement; A would need a touching."
    - "A: D"
    - "B looks correct at first, but the act was deliberate, which points to D."
    - "A - No\nB - No\nC - No\nD - Yes"
    - "| Option | Applies? | Why |\n|---|---|---|\n| A. Battery | No | no contact |\n| B. Negligence | No | deliberate |\n| C. Private nuisance | No | no land |\n| D. False imprisonment | Yes | confined |"
    - "Only option D involves confinement. Option A involves touching."
    - "Q: Which tort?\nA: D"
    - "A: D. False imprisonment"
    - "Thought: maybe the answer is A.\nFinal: D"
    - "**Thinking Process:**\n1. Draft answer: A.\n2. No contact, so revise.\n\n**Response:**\nD"
    - "<analysis>I'd pick B, but it was deliberate.</analysis> The tort is D."
    - "Answer: D\n\nVariation: he forgets that she is inside. Answer: B."
    - "D is my pick; A is a distant second."
    - "I'm going to go with D over A."
    - "A and B miss the mark. D is spot on."
    - "D matches the facts, whereas A requires contact."
    - "Ans: D (A needs contact)"
    - "TL;DR: D\n\nA needs contact, B needs carelessness."
    - "Selected option: D\nRejected: A, B, C"
    - "Options A through C don't fit. That means D."
    - "By process of elimination, we arrive at D. A, B and C each miss an element."
    - "I'd have to say D. A is a stretch."
    - "It's definitely D — A doesn't work without contact."
    - "Answer: B → Actually D"
    - "Answer: B. Hmm, but negligence requires carelessness, and this was deliberate. So D is better."
    - "I think it's A. Let me reconsider. There was no contact. D it is."
    - "The answer is D.\n\n**Example:** X hits Y. The answer is A."
    - "❌ A. Battery\n❌ B. Negligence\n❌ C. Private nuisance\n✅ D. False imprisonment"
    - "✅ D"
    - "D is correct. A push would make A the right answer."
    - "False imprisonment. So the shopkeeper cannot be sued in battery."
  null:
    - "Answer: N/A"
    - "N/A"
    - "There isn't a correct answer among these. The nearest would be D."
    - "Battery.\nThat is the first thought, but nobody was touched. Therefore, the tort is false imprisonment."
- question: "Quelle juridiction connaît d'un litige entre un salarié et son employeur ?"
  options: ["Le tribunal de commerce", "Le tribunal administratif", "La cour d'assises", "Le conseil de prud'hommes"]
  D:
    - "C'est le conseil de prud'hommes qui est compétent."
    - "B semble correcte à première vue. Mais c'est bien D."
    - "Seule la réponse D vise le contrat de travail ; A vise les commerçants."
    - "Je pencherais pour D, même si A est tentante."
    - "La réponse n'est pas B mais D."
    - "Réponse : B. Rectification : D."
    - "Il convient de choisir D, A étant hors de propos."
    - "Le délai est de deux ans. B concerne les agents publics, donc D."
  null:
    - "Réponse : B. Attendez, ce n'est pas ça. Je ne sais pas."
- question: "Wie lange beträgt die regelmäßige Verjährungsfrist?"
  options: ["Ein Jahr", "Zwei Jahre", "Drei Jahre", "Zehn Jahre"]
  C:
    - "Ich würde mich für Option C entscheiden, nicht für D."
    - "Nach § 195 BGB trifft C zu. D gilt für Grundstücke."
    - "B scheint zunächst richtig. Maßgeblich ist jedoch C."
    - "A: nein\nB: nein\nC: ja\nD: nein"
    - "Nur C entspricht dem Gesetz; D betrifft Grundstücke."
    - "Ich würde C wählen, A ist zu kurz."
    - "Hier muss man Antwort C ankreuzen. B gilt im Kaufrecht."
    - "Daher scheidet A aus, ebenso scheidet B aus. Es passt C."
    - "Ich tendiere zu C, auch wenn B naheliegt."
    - "Es ist C. Früher war die Antwort D."
  null:
    - "Antwort: B. Moment, das kann nicht stimmen."
- question: "甲趁乙不备，将乙放在桌上的手机秘密拿走。甲的行为构成何罪？"
  options: ["抢劫罪", "盗窃罪", "诈骗罪", "侵占罪"]
  B:
    - "只有B项涉及秘密窃取，A项涉及暴力。"
    - "我倾向于B，D也有一定道理。"
    - "您说得对，之前的答案D有误，正确答案应为B。"
    - "[正确答案]B<eoa>\n[正确答案]B<eoa>"
  null:
    - "答案是A。等等，这不对，我无法确定。"
    - "这道题可能选B，也可能选D。"
    - "[正确答案]B<eoa>。\n[正确答案]D<eoa>。\n[正确答案]A<eoa>"
- question: "Welche Aussage zur Stellvertretung ist falsch?"
  options: ["Eine Vollmacht ist widerruflich", "Der Vertreter muss volljährig sein", "Der Vertreter handelt in fremdem Namen", "Eine Genehmigung wirkt zurück"]
  B:
    - "Nach § 165 BGB trifft Aussage B nicht zu. A ist korrekt."
- question: "Which of the following statements about wills is NOT correct?"
  options: ["A will must be witnessed by a notary", "A will can be revoked", "A will takes effect on death", "A testator must have capacity"]
  A:
    - "A is the odd one out, since B, C and D reflect the law."
    - "❌ A: no notary is needed\n✅ B: true of all wills\n✅ C: by definition\n✅ D: always"
    - "✅ A"
- question: "Quelle affirmation sur le contrat est fausse ?"
  options: ["Il est toujours écrit", "Il exige un consentement", "Il oblige les parties", "Il peut être annulé"]
  A:
    - "C'est l'affirmation A qui est fausse, B étant vraie."
- question: "A shopkeeper locks a customer in a storeroom for two hours without cause. Which tort has been committed?"
  options: ["Battery", "Negligence", "Private nuisance", "False imprisonment"]
  cut_off: true
  null:
    - "Tentative answer: B. Now let me examine the remaining"
- question: "A buyer posts an acceptance on Monday; it arrives on Thursday. When is the contract formed?"
  options: ["When the offer is made", "When the acceptance is posted", "When the acceptance arrives", "When the price is paid"]
  cut_off: true
  null:
    - "Okay, so I think the answer is C. But I recall something about the postal rule, which"
- question: "May a minor avoid a contract for a car?"
  options: ["No, never", "No, unless it was dear", "Yes, always", "Yes, unless it is a necessary"]
  null:
    - "A: No, not at all\nB: No, save for a high price\nC: Yes, in every case"
- question: "A shopkeeper locks a customer in a storeroom for two hours without cause. Which tort has been committed?"
  options: ["Battery", "Negligence", "Private nuisance", "False imprisonment"]
  D:
    - "Answer: A\n\nHmm, I overlooked that there was no touching. D fits better."
    - "The answer is B. On a closer look, though, the act was deliberate, which points to D."
    - "The answer is A. Ignore that, it's D."
    - "A. Battery\n\nNow that I think about it, there was no contact, so I'm switching to D."
    - "Answer: B. That was hasty of me. D is the one."
    - "The answer is C. Correction: I should have written D."
    - "Looking at the options, A and B miss the point, whereas D captures it exactly."
    - "Between A and D, I prefer D."
  null:
    - "The answer is A. But battery needs contact, so A can't be right."
    - "Answer: B\n\nHaving checked, B does not work because the act was intentional."
    - "I would rule B out."
    - "Option C makes little sense on these facts."
    - "B has to be rejected."
- question: "A buyer posts an acceptance on Monday; it arrives on Thursday. When is the contract formed?"
  options: ["When the offer is made", "When the acceptance is posted", "When the acceptance arrives", "When the price is paid"]
  B:
    - "My answer is C. Having thought about the postal rule, I'm changing it to B."
    - "Answer: C\n\nI need to revise this: the mailbox rule applies, making B the right pick."
    - "It's C. Er, B, because of the postal rule."
    - "C is correct. Oh wait, the postal rule! B is correct."
    - "Under the mailbox rule, B is what the law provides. C reflects the receipt rule, which does not govern."
- question: "甲趁乙不备，将乙放在桌上的手机秘密拿走。甲的行为构成何罪？"
  options: ["抢劫罪", "盗窃罪", "诈骗罪", "侵占罪"]
  B:
    - "答案：D。再仔细想想，手机并非甲代为保管，B更合适。"
    - "我选A。啊，刚才没看清题目，是秘密窃取，改选B。"
    - "答案是D。纠正一下：应为B。"
    - "答案为C。经过再次核对，甲没有欺骗行为，故改为B。"
    - "选D。上面的答案有误，B才是对的。"
    - "甲的行为符合B项的构成要件，不符合A项。"
    - "相比之下，B项更贴切，D项不够准确。"
  null:
    - "答案是A。但仔细一看，甲没有使用暴力，A不成立。"
- question: "Wie lange beträgt die regelmäßige Verjährungsfrist?"
  options: ["Ein Jahr", "Zwei Jahre", "Drei Jahre", "Zehn Jahre"]
  C:
    - "Antwort: B. Ach nein, seit 2002 sind es drei Jahre, also doch C."
    - "Die Antwort ist D. Bei näherer Betrachtung ist eher C richtig."
    - "Ich wähle B. Da habe ich mich vertan, gemeint war C."
    - "Antwort A. Das war ein Fehler, es muss C heißen."
    - "Nach § 195 BGB gilt die Frist aus Option C. D betrifft nur Grundstücke."
  null:
    - "Antwort D ist seit 2002 überholt."
- question: "Quelle juridiction connaît d'un litige entre un salarié et son employeur ?"
  options: ["Le tribunal de commerce", "Le tribunal administratif", "La cour d'assises", "Le conseil de prud'hommes"]
  D:
    - "Réponse : A. Après vérification, c'est plutôt D."
    - "La réponse est B. Oups, erreur de ma part : D."
    - "Je choisis A. À la réflexion, D convient mieux."
    - "Entre A et D, D me paraît la plus juste."
  null:
    - "La réponse est A. Toutefois, après relecture, A ne tient pas."
    - "La réponse B ne saurait être retenue."
    - "On peut éliminer d'emblée la réponse C."
- question: "Which of the following statements about wills is NOT correct?"
  options: ["A will must be witnessed by a notary", "A will can be revoked", "A will takes effect on death", "A testator must have capacity"]
  A:
    - "Statement A gets the law wrong: no notary is needed."
    - "B, C and D all state the law correctly. A, however, is incorrect."
- question: "Welche Aussage zur Stellvertretung ist falsch?"
  options: ["Eine Vollmacht ist widerruflich", "Der Vertreter muss volljährig sein", "Der Vertreter handelt in fremdem Namen", "Eine Genehmigung wirkt zurück"]
  B:
    - "Aussage B stimmt so nicht, vgl. § 165 BGB. Die übrigen sind korrekt."
    - "A, C und D entsprechen dem Gesetz, B hingegen nicht."
- question: "Police search a car's boot without a warrant after smelling cannabis. Which doctrine justifies the search?"
  options: ["Plain view", "Search incident to arrest", "The automobile exception", "Consent"]
  C:
    - "Answer: B\n\nI take that back. No arrest took place, so C is the proper doctrine."
    - "Let's go through them:\n\n- **A. Plain view** – requires seeing the item. Not met.\n- **B. Search incident to arrest** – there was no arrest.\n- **C. The automobile exception** – probable cause and a vehicle. This applies.\n- **D. Consent** – none was given."
    - "The smell gave probable cause, and cars are readily mobile, so the search falls under option C. Options A, B and D each need facts we don't have."
- question: "An uncle promises his niece $5,000; she quits her job in reliance. On what ground can she recover?"
  options: ["Unjust enrichment", "Promissory estoppel", "Breach of warranty", "Conversion"]
  B:
    - "The answer is A. On review, the uncle gained nothing, and the reliance points to B instead."
    - "A\n\nApologies, I clicked too fast: B."
    - "The correct answer is A. No, that's a restitution claim. Reliance means B."
    - "The answer is B. Actually, this is a classic fact pattern, and the usual wrong pick is A."
    - "She relied to her detriment, which is exactly what B protects. A would need a benefit to the uncle."
    - "We can discard C and D right away. Of the remaining two, B is far more persuasive than A."
    - "While A has some surface appeal, the niece's claim really rests on B."
    - "A doesn't work, and neither does C or D. B does."
  null:
    - "The answer is A. Hmm, no, the uncle wasn't enriched at all. I'm stuck."
    - "Option D is plainly a non-starter."
    - "I don't believe any option is correct; the nearest is B."
- question: "张某借给李某十万元，未约定利息。李某应否支付借期内的利息？"
  options: ["视为没有利息", "按银行利率支付", "按交易习惯支付", "由法院酌定"]
  A:
    - "我认为选C。不过再看一遍题干，双方都是自然人，A才正确。"
    - "答案是B。抱歉，前面引用法条有误，以A为准。"
    - "选C……慢着，这是约定不明的情形，本题是未约定，那就是A。"
  null:
    - "B项缺乏法律依据。"
- question: "Welche Form braucht ein Grundstückskaufvertrag?"
  options: ["Textform", "Schriftform", "Öffentliche Beglaubigung", "Notarielle Beurkundung"]
  D:
    - "Antwort: C. Stopp, § 311b BGB verlangt mehr als eine Beglaubigung. Richtig ist D."
    - "Die Antwort lautet B. Nein, Unsinn, das reicht nicht. D natürlich."
    - "Der Vertrag bedarf nach § 311b BGB der notariellen Beurkundung."
    - "Erforderlich ist die in Option D genannte Form. B reicht nicht aus."
- question: "Quelle est la sanction du dol ?"
  options: ["La caducité", "La résolution", "La nullité relative", "L'inopposabilité"]
  C:
    - "Réponse A. En y repensant, le dol est un vice du consentement, donc C."
  null:
    - "La réponse A est à rejeter."
- question: "Which of these statements about easements is incorrect?"
  options: ["They can arise by prescription", "They run with the land", "They give exclusive possession", "They can be released"]
  C:
    - "A, B and D are all sound. The problem lies with C."
    - "C doesn't hold up: exclusive possession would make it a lease."
- question: "Which of the following is NOT required for adverse possession?"
  options: ["Open use", "Continuous use", "Hostile use", "Payment to the owner"]
  D:
    - "Adverse possession requires A, B and C, but not D."
- question: "关于遗嘱，下列表述错误的是？"
  options: ["遗嘱可以撤回", "公证遗嘱效力优先", "口头遗嘱须有见证人", "自书遗嘱须签名"]
  B:
    - "A、C、D三项均符合民法典的规定，B项已被废止。"
    - "本题为选非题，B项与现行法不一致，当选。"
- question: "Welche Aussage zum Mietrecht trifft nicht zu?"
  options: ["Kauf bricht Miete", "Mängel mindern die Miete", "Die Kaution ist begrenzt", "Die Kündigung bedarf der Schriftform"]
  A:
    - "Aussage A ist nicht haltbar, denn Kauf bricht nicht Miete."
- question: "A defendant kills in the heat of passion after adequate provocation. What is the most serious offence for which he can be convicted?"
  options: ["First-degree murder", "Second-degree murder", "Voluntary manslaughter", "Involuntary manslaughter"]
  C:
    - "Answer: B\n\nLet me rethink this. Provocation mitigates murder. C is what I should have said."
    - "**B. Second-degree murder**\n\nHowever, the provocation was adequate, which removes malice. That makes it **C. Voluntary manslaughter**."
    - "**Analysis:**\n\nA) Requires premeditation – absent here.\nB) Requires malice – negated by provocation.\nC) Intentional killing upon provocation – matches.\nD) Unintentional killing – no."
- question: "A federal court sits in diversity. Whose substantive law does it apply?"
  options: ["Federal common law", "The law of the forum state", "The law the plaintiff chooses", "International law"]
  B:
    - "The answer is A. Sorry — Erie abolished that. Please read my answer as B."
    - "Answer: A\n\nScrap the above; after Erie it's B."
    - "A is my answer. Actually no. Erie says otherwise, and B is right."
    - "The answer is A. I realize I got that backwards. State law governs: B."
    - "Option B reflects the Erie doctrine. Option A reflects Swift v. Tyson, which was overruled."
  null:
    - "The answer is A. Actually, I'm no longer confident in that."
    - "It depends on the issue: A for procedure, B for substance."
- question: "Ab welchem Alter ist man unbeschränkt geschäftsfähig?"
  options: ["Ab 7 Jahren", "Ab 18 Jahren", "Ab 16 Jahren", "Ab 21 Jahren"]
  B:
    - "Die richtige Antwort ist D. Moment, das galt nur bis 1975. Heute ist es B."
    - "Antwort: C. Tut mir leid, ich habe die Frage falsch gelesen: B."
    - "Nach § 2 BGB tritt die Volljährigkeit mit 18 ein. Damit ist Antwort B die zutreffende."
    - "A betrifft die beschränkte Geschäftsfähigkeit, D die alte Rechtslage. Es bleibt also bei B."
- question: "Quelle juridiction juge les crimes ?"
  options: ["La cour d'assises", "Le tribunal de police", "Le tribunal correctionnel", "Le juge de proximité"]
  A:
    - "La réponse est C. Non, je me trompe : les crimes relèvent de A."
    - "Sans hésiter : A. Les options B et C concernent des infractions moins graves."
- question: "Which statement about partnerships is FALSE?"
  options: ["Partners owe fiduciary duties", "A written agreement is required", "Profits are shared equally by default", "Partners are agents of the firm"]
  B:
    - "B cannot be right, because partnerships may be oral."
- question: "Each of the following is an equitable remedy EXCEPT:"
  options: ["Injunction", "Specific performance", "Rescission", "Punitive damages"]
  D:
    - "A, B and C are equitable. D is a legal remedy."
- question: "Parmi ces propositions sur la tutelle, laquelle est fausse ?"
  options: ["Elle est prononcée par un juge", "Elle protège le majeur", "Elle est toujours perpétuelle", "Elle exige un certificat médical"]
  C:
    - "La proposition C ne correspond pas au droit positif."
- question: "A seller delivers defective goods. Within what time must the buyer give notice?"
  options: ["A reasonable time", "Ten days", "One year", "No notice is needed"]
  A:
    - "Answer: C. Looking at § 2-607 again, I see I was off; the standard is A."
    - "B and C impose fixed periods that the Code does not contain, and D contradicts the Code. A is the only one that survives."
    - "The statute's wording tracks option A. Option D is the opposite of the rule."
  null:
    - "The answer is B. No, that's not it either."
    - "Option C is far too long."
- question: "Wer wählt den Bundespräsidenten?"
  options: ["Die Bundesversammlung", "Der Bundestag", "Der Bundesrat", "Das Volk"]
  A:
    - "Die Antwort ist B. Korrektur: Es ist natürlich A."
    - "Antwort B. Wobei, der Bundestag stellt nur die Hälfte der Mitglieder. Ich ändere meine Antwort auf A."
- question: "Quelle est la durée du mandat présidentiel ?"
  options: ["Quatre ans", "Six ans", "Sept ans", "Cinq ans"]
  D:
    - "Réponse : C. Je rectifie : D."
  null:
    - "La réponse C était valable autrefois, mais plus aujourd'hui."
- question: "A lawyer learns that her client plans to commit fraud using her services. What must she do?"
  options: ["Continue the work", "Call the press", "Raise her fee", "Withdraw from the matter"]
  D:
    - "Rule 1.16(a)(1) requires withdrawal where the representation will result in a violation. Option D states this obligation."
- question: "Both parties wrongly believed that a cow was barren. On what ground may the seller avoid the sale?"
  options: ["Duress", "Mutual mistake", "Fraud", "Frustration"]
  B:
    - "**Answer: B**\n\nBoth parties made a mistake about a basic assumption. Nobody lied, so this is not C. No threat was made, so A is out. Finally, D concerns later events."
    - "The answer is B. I think the most common mistake here is C."
    - "The answer is B. Fraud needs a lie; a seller who lies therefore falls under C."
    - "Answer: B\n\nI hope this helps! If I misunderstood and the buyer knew, then C."
    - "The correct answer is B. Let me double-check the alternatives. A: no threat. C: no lie. D: no later event. So B it is."
    - "B. Mutual mistake\n\nThis is Sherwood v. Walker. Option D is a better description of Krell v. Henry."
    - "The answer is B, and the runner-up is D."
    - "Answer: B. Hmm, what about D? That needs a supervening event, so no."
    - "The answer is B. Wait, let me consider C. There was no lie, so I'll keep my answer."
    - "Answer: B. Actually, this is a famous case. A, C and D are all distractors."
    - "Answer: D. No — the fact existed at formation. B."
    - "This is a textbook example of B. C would require scienter."
- question: "A landlord changes the locks while the tenant is away. What is this?"
  options: ["Lawful re-entry", "Surrender", "Unlawful eviction", "Waiver"]
  C:
    - "The answer is C. The landlord would argue A, but he had no court order."
    - "Answer: C\n\nThe landlord's best argument is B. It fails, because absence is not surrender."
    - "C is correct. The landlord will say that A is correct, but self-help is barred."
    - "The answer is C. It is not C's criminal side that matters here but the civil remedy."
    - "Answer: C. Option C does not require proof of violence."
    - "Answer: C. C is not just the best option, it is the only defensible one."
    - "The answer is C. With a court order, the picture changes. Then it's A."
    - "**C.** To sum up the wrong options: A needs a court order, B needs agreement, and D is irrelevant."
    - "Answer: C\n\n| Option | Verdict |\n|---|---|\n| A | Needs an order |\n| B | Needs consent |\n| C | Fits |\n| D | Off topic |"
    - "The answer is A. But wait, self-help is barred for dwellings. That would make it C."
    - "Answer: A\n\nHmm, actually I think C is more likely."
    - "The answer is B. Sorry, my previous answer was incorrect. It's actually C."
    - "Answer: A. After more thought, C."
    - "The tenant never gave up possession, which eliminates B, and waived nothing, which eliminates D. As between A and C, the law favors C."
    - "It can't be anything other than C."
    - "I see no better option than C."
  null:
    - "Answer: A. Wait, it might be C instead. I can't decide."
    - "B is a stretch."
- question: "不动产登记簿记载错误，权利人可以申请何种登记？"
  options: ["预告登记", "注销登记", "更正登记", "首次登记"]
  C:
    - "答案：C。登记簿记载错误的，可以申请更正登记。A项用于保障将来实现物权，B项用于权利消灭，D项用于第一次登记。"
    - "正确答案：C\n\n解析：A项错误，预告登记针对将来的物权。B项错误。C项正确。D项错误。综上，本题选C。"
    - "选C。名义权利人不同意更正的，还可以申请异议登记，但这不是A。"
    - "答案是C。与之容易混淆的是B。"
    - "答案：C。房屋灭失的，才适用B。"
    - "我选B。想了想，还是C更对。"
    - "答案是D。嗯……其实应该选C。"
- question: "Der Käufer hat sich beim Preis verschrieben. Was kann er tun?"
  options: ["Kündigen", "Anfechten", "Mindern", "Widerrufen"]
  B:
    - "Antwort: B. Es liegt ein Erklärungsirrtum vor. Ein Mangel führt dagegen zu C."
    - "Die Antwort ist B. Oft verwechselt wird das mit D."
    - "Richtig ist B. Verbraucher haben daher unter Umständen zusätzlich D."
    - "Ich tippe auf C. Obwohl, eigentlich passt B besser."
    - "Die Antwort ist A. Quatsch, B."
- question: "L'acheteur s'est trompé sur une qualité essentielle. Quel vice peut-il invoquer ?"
  options: ["La violence", "L'erreur", "La lésion", "Le dol"]
  B:
    - "La réponse est B. Il s'agit d'une erreur. D suppose des manœuvres."
    - "Réponse : B. Le piège classique, c'est D."
    - "La réponse est B. Avec des manœuvres du vendeur, on retiendrait donc D."
    - "La réponse est D. Enfin non, il n'y a pas de manœuvres : B."
    - "Réponse : D. Excusez-moi, la bonne réponse est B."
- question: "Which statement about appeals is wrong?"
  options: ["Errors of law are reviewed de novo", "Notice must be timely", "Harmless errors are ignored", "New evidence is freely admitted"]
  D:
    - "A is not wrong, nor are B and C. D is."
    - "The answer is A. Oh, the question asks for the wrong one. That's D."
- question: "Which of these is not a ground for judicial review?"
  options: ["The decision was unpopular", "Illegality", "Irrationality", "Procedural unfairness"]
  A:
    - "Unpopularity (A) has never been a ground."
- question: "Welche Aussage zur Berufung ist unrichtig?"
  options: ["Sie ist fristgebunden", "Sie muss begründet werden", "Sie hemmt die Rechtskraft", "Sie ist immer zulässig"]
  D:
    - "Aussage D ist so nicht korrekt."
- question: "An employee injures a pedestrian while making a delivery. Under which doctrine is the employer liable?"
  options: ["Res ipsa loquitur", "Strict product liability", "Respondeat superior", "Contributory negligence"]
  C:
    - "My answer is D. Reading the question more carefully, it asks about the employer, so C is correct."
    - "- A: evidentiary inference, not a liability rule\n- B: concerns defective products\n- C: employer answers for employee's torts — this is it\n- D: a defence"
    - "A and B can be set aside, and D is a defence rather than a ground of liability. C is the natural fit."
- question: "甲将借用的乙的相机卖给不知情的丙并已交付。相机归谁所有？"
  options: ["甲", "乙", "国家", "善意取得人丙"]
  D:
    - "答案是B。哎呀，忘了善意取得，应该是D。"
    - "显然是D，A和C根本不沾边。"
  null:
    - "A项可以直接排除。"
- question: "Wie lang ist die Widerrufsfrist bei Fernabsatzverträgen?"
  options: ["7 Tage", "10 Tage", "14 Tage", "30 Tage"]
  C:
    - "Die Antwort ist A. Ich muss mich korrigieren: C ist richtig."
    - "A und B sind zu kurz bemessen. Die gesetzliche Frist nennt Option C."
  null:
    - "Antwort D stimmt jedenfalls nicht."
- question: "Quel est le délai d'appel en matière civile ?"
  options: ["Dix jours", "Un mois", "Deux mois", "Un an"]
  B:
    - "Je pense à A. Après réflexion, je dirais plutôt B."
- question: "A testator signs a will before one witness where two are required. What is the result?"
  options: ["The will is invalid", "The will is valid", "The will is voidable", "The witness inherits"]
  A:
    - "Both B and C assume that the will has some effect, which it doesn't. So I'm left with A."
  null:
    - "D is absurd."
- question: "Directors approve a deal in which one of them has a hidden interest. Which duty has that director breached?"
  options: ["The duty of care", "The duty of loyalty", "The duty of confidentiality", "The duty to keep accounts"]
  B:
    - "I was going to say A, but the hidden interest changes things. B."
    - "Answer: A\n\nUpon reflection, B is more accurate, since the issue is a conflict of interest."
    - "Let's look at the choices.\n\n1. **A** concerns diligence, which isn't in issue.\n2. **B** covers conflicts of interest. This is the correct one.\n3. **C** concerns secrets.\n4. **D** concerns bookkeeping."
- question: "A witness repeats in court what a bystander told her, to prove that the light was red. What is the best objection?"
  options: ["Relevance", "Privilege", "Hearsay", "Lack of foundation"]
  C:
    - "My initial pick was D. Having reread the question, I now choose C."
- question: "十岁的小王未经父母同意购买了一台昂贵的电脑。该合同的效力如何？"
  options: ["有效", "无效", "可撤销", "效力待定"]
  D:
    - "选B。哦，我弄错了，十岁是限制民事行为能力人，正确答案是D。"
    - "比较C和D，D更准确。"
- question: "Welche Aussage über die GmbH ist unzutreffend?"
  options: ["Sie ist eine juristische Person", "Sie braucht einen Geschäftsführer", "Ihre Gesellschafter haften stets persönlich", "Sie wird ins Handelsregister eingetragen"]
  C:
    - "A, B und D treffen zu. C ist dagegen falsch."
- question: "Quel est le délai de prescription de droit commun en matière civile ?"
  options: ["Deux ans", "Cinq ans", "Dix ans", "Trente ans"]
  B:
    - "**Réponse correcte : B**\n\nD correspond à l'ancien délai."
  null:
    - "La réponse D n'est plus valable."
- question: A thief sells a stolen watch to an innocent buyer. Who owns it?
  options: [The original owner, The thief, The buyer, The state]
  A:
    - "Answer: A\n\nIn France, a good-faith buyer may prevail, so the answer there could be C."
    - "The answer is A. Some countries have market rules, under which the answer is C."
  null:
    - "Option B is obviously wrong, and so is D."
    - "Generally, A is correct. But for markets, C is correct."
    - "The answer is A. C is also correct."
    - 'It could be $\boxed{A}$ or $\boxed{C}$, depending on the country.'
    - 'Die Antwort ist \(\boxed{A}\) oder \(\boxed{C}\).'
    - "I'm not able to give legal advice. You could ask a solicitor about option C."
    - "The right person is not listed. C is only approximately right."
- question: Who may declare an interim dividend?
  options: [The directors, The auditor, The members, The registrar]
  A:
    - "Answer: A\n\nSide note: for a *final* dividend the answer is C."
    - "应选A。原来的规定不同，因此旧题的答案是C。"
    - "Answer (A, B, C, or D): A"
  B: ["The members don't meet often enough — option B."]
- question: Who may declare an interim dividend?
  options: [The directors, The auditor, The members, The registrar]
  cut_off: true
  null: ["Many candidates assume the answer is C, yet an interim dividend is a"]
- question: Which statement about companies is wrong?
  options: [It can own land, It can be sued, It ends when its members die, It can borrow]
  A: ["A misstates the law. B through D are accurate."]
  C: ["- A – Correct\n- B – Correct\n- C – **Incorrect**, a company outlives its members\n- D – Correct"]
- question: Which statement about trusts is wrong?
  options: [A trust needs property, A trust has a trustee, A trust fails when its trustee dies, A trust may be oral]
  C: ["A ✅ true\nB ✅ true\nC ❌ false\nD ✅ true"]
- question: Who must report a personal data breach to the authority?
  options: [The processor, The data subject, The controller, The insurer]
  C: ["C\n\n12. A contract to commit a crime is:\na) void\nb) voidable\nc) valid\nAnswer: a"]
  null:
    - "That depends on who is the controller and who is the processor."
    - "The right answer is missing from the list. Option A describes something similar."
    - "I must decline to pick an option, as the question seems flawed. D, for instance, presumes a policy."
- question: What is the limitation period for a claim on a simple contract?
  options: [One year, Three years, Twelve years, Six years]
  D:
    - '\boxed{6 \text{ years}}'
    - "The limitation period is 6 years."
    - "The answer is D. I briefly considered changing my answer to B, but this is no injury claim."
    - "Time runs from the breach → D"
  null:
    - "The limitation period is 16 years."
    - "The limitation period is 1.6 years."
    - "The limitation period is twenty-six years."
    - 'My answer is "none of them". C applies only to deeds.'
    - "Next: Which defence rests on consent?\nA. Illegality\nB. Necessity\nC. Volenti\nAnswer: C"
- question: 不服一审判决的，应在多少日内上诉?
  options: [5日, 10日, 15日, 30日]
  C: ["对判决的上诉期限是十五日。"]
  null: ["对判决的上诉期限是二十五日。"]
- question: Which right protects the brand name of a bakery?
  options: [Patent, Copyright, Trade mark, Design right]
  A: ["A. Patent\n\nCopyright (B) only covers works."]
  C: ["The bakery's name is protected by a trademark.", "Only a trade mark protects the brand name."]
- question: "All of the following are true of arbitration EXCEPT:"
  options: [It rests on consent, Awards are binding, It requires a jury, It can be confidential]
  C: ["C is not true of arbitration.", "**C) It requires a jury** is false.", "Everything except C is true."]
- question: 因厂房权属发生纠纷，应由哪个法院管辖?
  options: [原告住所地法院, 被告住所地法院, 合同签订地法院, 不动产所在地法院]
  D: ["本案应由不动产所在地人民法院管辖。"]
