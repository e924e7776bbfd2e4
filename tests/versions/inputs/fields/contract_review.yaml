description: Four invented contracts with a model-labelled review table. The two invented systems' sheets answer it.
kind: fields
columns: {document: Contract}
fields:
  Start: {type: date, description: The day on which the contract takes effect}
  Term: duration
  Cap: {type: money, description: The limit on a party's liability}
  Notice: {type: duration, description: The notice needed to end the contract early}
  Parties: names
  Law: {type: text, description: The state or country whose law governs}
  Assignable: {type: yes_no, description: Whether a party may assign the contract without consent}
  Non-compete: clause
