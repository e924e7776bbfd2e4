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
