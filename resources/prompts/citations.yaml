# How a generating model is asked for citations. The document stands between the two parts.
instruction: |
  List every citation of a statute or a court decision in the German text below.
  Write one line for each place where one occurs, starting with "law:" or "case:", and copy its words exactly.
  For a decision, include the court, the date and the file number where the text gives them.
  If there is none, write "none".

  Text:
ask: "Citations:"
