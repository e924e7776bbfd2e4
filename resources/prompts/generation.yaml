# The wording of `generate`. Names in braces are filled in. An edit makes the questions anew.

keyword_stem: 'Fill in the blank: "{statement}"'
prediction_stem: Which question does {justice} ask next?
intention_stem: 'Why does {justice} ask: "{question}"'

# What a generator reads first. All requests on one question share it.
exchange: |-
  This exchange is from a hearing before the U.S. Supreme Court.

  {exchange}

# Intention questions. The generator picks the justice's aim, then words every aim without being told which it picked.
aims:
  - test how far counsel's rule would reach
  - expose a weakness in counsel's position
  - get counsel to concede a point
  - clear up a fact or what counsel is claiming
  - offer counsel a better argument
  - find a narrow way to decide the case
pick: |-
  {justice} asks: "{question}"
  What is the justice trying to do?
  {options}
  Reply with the letter only.
word_aim: |-
  {justice} asks: "{question}"
  Suppose that the aim is to {aim}. Which point of this case is the justice getting at?
  Answer with one sentence of 12 to 20 words that begins: The justice wants to

# Wrong options for the other tasks, with --write-distractors.
keyword_distractors: |-
  {stem}
  The missing words are "{answer}". List six other legal phrases of {count} word(s) that fit the grammar of the blank but mean something else.
  Write one phrase on each line, and nothing else.
prediction_distractors: |-
  {justice} next asks: "{answer}"
  Write five other questions that the justice could have asked here, each on a different point, of about {count} words and in the same spoken style.
  Write one question on each line, and nothing else.
