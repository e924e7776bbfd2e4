# An invented argument. The case, the statute and every speaker are made up, and the questions are model-labelled.
# `python -m scripts.build_sample` turns this file into resources/sample/scotus.
case: Invented Ferry Co. v. Invented Harbor District
caption: [INVENTED SAMPLE, "FERRY CO., Petitioner, v.", "HARBOR DISTRICT,", Respondent]
hearing: Oral Argument - January 6, 2025
background: >-
  This case is invented. A harbor district charges every ferry a fee for each landing. A federal statute lets a port
  collect only charges for services that it renders to a vessel. A ferry company paid under protest for three years and
  then sued for a refund. The district spends part of the money on a waterfront park. The lower courts upheld the fee.
turns:
  - [Chief Justice Alder, "We will hear argument this morning in Case 00-0000, Ferry Company versus Harbor District. Counsel."]
  - [Counsel for Petitioner, "Mr. Chief Justice, and may it please the Court: A port may charge for what it does for a ship. It may not fill its treasury from passing commerce. This fee pays for lawns and fountains, so it is a tax in disguise."]
  - [Justice Birch, "Suppose one cent in every dollar went to the park. Would the whole fee fall?"]
  - [Counsel for Petitioner, "No. A trivial overcharge would be excused, because the law asks only for a fair approximation of cost. Here the park takes forty cents."]
  - [Justice Birch, "And who has to prove where the money goes? I would have thought the burden of proof lay on the party that sues."]
  - [Counsel for Petitioner, "It does at first, but the district keeps the books, and it has refused to open them."]
  - [Justice Cedar, "Your passengers wait in that park, do they not? Why is a bench in the shade not a service to the ferry?"]
  - [Counsel for Petitioner, "Because the plain text speaks of services to a vessel. Anyone in town may sit on that bench."]
  - [Justice Cedar, "You paid for three years before you came to court. Why does the statute of limitations not bar most of this refund?"]
  - [Counsel for Petitioner, "Each landing is a new wrong, so the clock starts again with every payment."]
  - [Chief Justice Alder, "Thank you, counsel. We will hear from the district."]
  - [Counsel for Respondent, "Thank you, Mr. Chief Justice. A harbor is more than a pier. Congress left its management to local officials, and courts owe their budget a measure of deference."]
  - [Justice Dogwood, "If a park counts, what does not? Could you build a stadium with this money?"]
  - [Counsel for Respondent, "No, Your Honor. Our limiting principle is that the facility must serve people who arrive by water."]
  - [Justice Dogwood, "That test appears nowhere in the act. Is there anything in the legislative history that supports it?"]
  - [Counsel for Respondent, "One committee report mentions waiting rooms. And if you disagree, the district is an arm of the State, so sovereign immunity would bar a refund."]
  - [Justice Birch, "Did you raise that defense below? I cannot find it in your answer."]
  - [Counsel for Respondent, "We did not, but we think it goes to jurisdiction and cannot be lost by silence."]
  - [Justice Cedar, "Suppose the State made the district a separate corporation. Would a money judgment still be paid from the state treasury?"]
  - [Counsel for Respondent, "Not directly. But the State appoints the board, and this Court has treated political control as the decisive factor in the immunity analysis."]
  - [Justice Birch, "What remedy is left to a ferry if every refund suit is barred?"]
  - [Counsel for Respondent, "It could seek injunctive relief against the harbor master before it pays the next landing fee."]
  - [Justice Dogwood, "The ferry cannot land without paying. Is the loss of its whole season not irreparable harm?"]
  - [Counsel for Respondent, "It might be. A district court could weigh that loss against the public interest in an open harbor."]
  - [Justice Cedar, "Has any federal agency ever read this statute to reach a city park?"]
  - [Counsel for Respondent, "None has. There is no formal regulation on harbor fees, only a letter from a regional office."]
  - [Justice Birch, "Why was summary judgment proper while the harbor accounts were still sealed?"]
  - [Counsel for Respondent, "The company never filed a discovery motion, so the trial judge had no accounts to compare."]
  - [Justice Dogwood, "Could a town upriver charge the same ferry for its library and its schools?"]
  - [Counsel for Respondent, "No. That would be a naked tax on interstate commerce, and the Constitution forbids it."]
  - [Justice Cedar, "Should we send the case back so that the lower court can trace the money?"]
  - [Counsel for Respondent, "If you announce a new legal standard for harbor fees, then yes, we would want the chance to meet it."]
  - [Justice Birch, "Does a clear statement rule protect local ports from this federal law?"]
  - [Counsel for Respondent, "We think so, because Congress does not take away a local taxing power by silence."]
  - [Justice Dogwood, "How many other harbors spend their landing fees on land?"]
  - [Counsel for Respondent, "Dozens, according to the amicus brief of the port managers, and none has been sued before."]
  - [Chief Justice Alder, "Thank you, counsel. The case is submitted."]
# `turn` counts from 0. The first option is the right one; the script moves it to each letter in rotation.
questions:
  intention:
    - turn: 2
      options:
        - To learn how much overcharge the rule would tolerate.
        - To suggest that the park costs less than counsel claims.
        - To ask whether the refund should include interest.
        - To point out that the fee was never paid.
    - turn: 6
      options:
        - To test whether the park benefits the ferry itself.
        - To find out how many passengers the ferry carries each day.
        - To propose that the park be closed to the town.
        - To question the safety of the landing.
    - turn: 12
      options:
        - To find the outer edge of the district's reading.
        - To recommend a better use for the money.
        - To confirm that a stadium is already being planned.
        - To move the argument on to the remedy.
    - turn: 16
      options:
        - To suggest that the defense has been forfeited.
        - To ask counsel for a copy of the complaint.
        - To agree that the district is an arm of the State.
        - To invite a new round of briefs on the size of the fee.
  prediction:
    - turn: 4
      options:
        - And who has to prove where the money goes?
        - And when was the first of these ferries built?
        - So you accept that the park takes nothing?
        - And did the jury hear from the captain?
    - turn: 8
      options:
        - You paid for three years before you came to court.
        - You have never landed a ferry in this harbor, have you?
        - You told us that the bench belongs to your client.
        - You ask us to send your client to prison.
    - turn: 14
      options:
        - That test appears nowhere in the act.
        - That stadium was finished last spring.
        - That is why your client owns the ferry.
        - That sentence was far too harsh.
  advocate:
    - {turn: 3, options: [fair approximation, sworn statement, public auction, written waiver]}
    - {turn: 7, options: [plain text, trial record, jury charge, consent decree]}
    - {turn: 13, options: [limiting principle, standing order, closing statement, opening offer]}
    - {turn: 15, options: [sovereign immunity, double jeopardy, eminent domain, qualified privilege]}
  justice:
    - {turn: 4, options: [burden of proof, power of sale, right of way, choice of forum]}
    - {turn: 8, options: [statute of limitations, rule against perpetuities, writ of mandamus, doctrine of merger]}
    - {turn: 14, options: [legislative history, arrest warrant, insurance policy, sentencing memorandum]}
