# The wording of oral-argument prompts. All four tasks share it, so that they share prefixes.
instruction: Read this material from a hearing before the U.S. Supreme Court, then answer the question after it.
background: "Background:"
transcript: "Transcript so far:"
question: "Question:"
# The last line, by method: letter, generate, option-text.
ask_letter: Reply with the letter only.
ask_reason: Give a short reason, then the letter of the best option in \boxed{}.
ask_text: Reply with the answer only.
