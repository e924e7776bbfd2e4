method: >-
  Multiple-choice questions on Supreme Court oral arguments, scored by accuracy. A reply with no readable letter is wrong.
  Questions whose answer cannot be kept out of the prompt are not asked. Corrected also drops the questions that the audit
  flagged.
faults:
  background_is_facts: Some cases have a dialogue in place of their facts
